openapi: 3.0.3
info:
  title: Shapes
  version: 1.0.0
  description: Invented operations whose bodies have the shapes that the standard workload lacks.
paths:
  /payments:
    post:
      operationId: echoPayments
      requestBody: {required: true, content: &payments {application/json: {schema: {$ref: '#/components/schemas/Payments'}}}}
      responses: {'200': {description: Echoed., content: *payments}}
  /filters:
    post:
      operationId: echoFilter
      requestBody: {required: true, content: &filters {application/json: {schema: {$ref: '#/components/schemas/Filter'}}}}
      responses: {'200': {description: Echoed., content: *filters}}
  /staff:
    post:
      operationId: echoStaff
      requestBody: {required: true, content: &staff {application/json: {schema: {$ref: '#/components/schemas/Staff'}}}}
      responses: {'200': {description: Echoed., content: *staff}}
  /folders:
    post:
      operationId: echoFolder
      requestBody: {required: true, content: &folders {application/json: {schema: {$ref: '#/components/schemas/Folder'}}}}
      responses: {'200': {description: Echoed., content: *folders}}
  /readings:
    post:
      operationId: echoReadings
      requestBody: {required: true, content: &readings {application/json: {schema: {$ref: '#/components/schemas/Readings'}}}}
      responses: {'200': {description: Echoed., content: *readings}}
  /embeddings:
    post:
      operationId: echoEmbedding
      requestBody: {required: true, content: &embeddings {application/json: {schema: {$ref: '#/components/schemas/Embedding'}}}}
      responses: {'200': {description: Echoed., content: *embeddings}}
  /counters:
    post:
      operationId: echoCounters
      requestBody: {required: true, content: &counters {application/json: {schema: {$ref: '#/components/schemas/Counters'}}}}
      responses: {'200': {description: Echoed., content: *counters}}
  /inventories:
    post:
      operationId: echoInventory
      requestBody: {required: true, content: &inventories {application/json: {schema: {$ref: '#/components/schemas/Inventory'}}}}
      responses: {'200': {description: Echoed., content: *inventories}}
  /profiles:
    post:
      operationId: echoProfile
      requestBody: {required: true, content: &profiles {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}}
      responses: {'200': {description: Echoed., content: *profiles}}
  /articles:
    post:
      operationId: echoArticle
      requestBody: {required: true, content: &articles {application/json: {schema: {$ref: '#/components/schemas/Article'}}}}
      responses: {'200': {description: Echoed., content: *articles}}
  /logs:
    post:
      operationId: echoLog
      requestBody: {required: true, content: &logs {application/json: {schema: {$ref: '#/components/schemas/Log'}}}}
      responses: {'200': {description: Echoed., content: *logs}}
  /bookings:
    post:
      operationId: echoBooking
      requestBody: {required: true, content: &bookings {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}
      responses: {'200': {description: Echoed., content: *bookings}}
  /clusters:
    post:
      operationId: echoCluster
      requestBody: {required: true, content: &clusters {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}}
      responses: {'200': {description: Echoed., content: *clusters}}
  /signups:
    post:
      operationId: signUp
      requestBody: {required: true, content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Signup'}}}}
      responses: {'204': {description: Done.}}
components:
  schemas:
    # A union with no tag.
    Payments:
      type: object
      required: [payments]
      properties:
        payments: {type: array, items: {$ref: '#/components/schemas/Payment'}}
    Payment:
      oneOf:
        - $ref: '#/components/schemas/Card'
        - $ref: '#/components/schemas/Transfer'
        - $ref: '#/components/schemas/Voucher'
    Card:
      type: object
      required: [amount, last4, expiry]
      properties:
        amount: {type: integer, minimum: 1}
        memo: {type: string, maxLength: 80}
        last4: {type: string, minLength: 4, maxLength: 4}
        expiry: {type: string, maxLength: 7}
    Transfer:
      type: object
      required: [amount, account]
      properties:
        amount: {type: integer, minimum: 1}
        memo: {type: string, maxLength: 80}
        account: {type: string, minLength: 15, maxLength: 34}
        instant: {type: boolean}
    Voucher:
      type: object
      required: [amount, voucher]
      properties:
        amount: {type: integer, minimum: 1}
        memo: {type: string, maxLength: 80}
        voucher: {type: string, maxLength: 20}

    # Unions within unions, three deep. ogen cannot generate a recursive one with no tag.
    Filter:
      type: object
      required: [all]
      properties:
        all:
          type: array
          items:
            oneOf: [{$ref: '#/components/schemas/Comparison'}, {$ref: '#/components/schemas/Disjunction'}]
    Comparison:
      type: object
      required: [field, operator, value]
      properties:
        field: {type: string, minLength: 1}
        operator: {type: string, enum: [eq, ne, lt, gt]}
        value:
          oneOf: [{type: string}, {type: integer}, {type: boolean}]
    Disjunction:
      type: object
      required: [some]
      properties:
        some:
          type: array
          minItems: 1
          items:
            oneOf: [{$ref: '#/components/schemas/Comparison'}, {$ref: '#/components/schemas/Presence'}]
    Presence:
      type: object
      required: [has]
      properties:
        has: {type: string, minLength: 1}

    # allOf.
    Staff:
      type: object
      required: [employees]
      properties:
        employees: {type: array, items: {$ref: '#/components/schemas/Employee'}}
    Record:
      type: object
      required: [id, updatedAt]
      properties:
        id: {type: integer, format: int64, minimum: 1}
        updatedAt: {type: string, format: date-time}
    Person:
      type: object
      required: [givenName, familyName]
      properties:
        givenName: {type: string, minLength: 1, maxLength: 50}
        familyName: {type: string, minLength: 1, maxLength: 50}
    Employee:
      allOf:
        - $ref: '#/components/schemas/Record'
        - $ref: '#/components/schemas/Person'
        - type: object
          required: [grade]
          properties:
            grade: {type: integer, minimum: 1, maximum: 12}
            remote: {type: boolean}

    # Recursion.
    Folder:
      type: object
      required: [name, size]
      properties:
        name: {type: string, minLength: 1, maxLength: 255}
        size: {type: integer, minimum: 0}
        children: {type: array, items: {$ref: '#/components/schemas/Folder'}}

    # Arrays of numbers: short ones, and ones with all 17 digits.
    Readings:
      type: object
      required: [times, values]
      properties:
        times: {type: array, items: {type: integer, format: int64, minimum: 0}}
        values: {type: array, items: {type: number, minimum: -100, maximum: 100}}
    Embedding:
      type: object
      required: [vector]
      properties:
        vector: {type: array, maxItems: 4096, items: {type: number}}

    # Maps: of numbers, and of objects.
    Counters:
      type: object
      required: [counts]
      properties:
        counts: {type: object, additionalProperties: {type: integer, minimum: 0}}
    Inventory:
      type: object
      required: [stock]
      properties:
        stock: {type: object, additionalProperties: {$ref: '#/components/schemas/Stock'}}
    Stock:
      type: object
      required: [shelf, count]
      properties:
        shelf: {type: string, maxLength: 16}
        count: {type: integer, minimum: 0}

    # Text beyond ASCII.
    Article:
      type: object
      required: [title, paragraphs]
      properties:
        title: {type: string, maxLength: 100}
        paragraphs: {type: array, items: {type: string, minLength: 1, maxLength: 2000}}

    # No pattern, format or bound.
    Log:
      type: object
      required: [entries]
      properties:
        entries: {type: array, items: {$ref: '#/components/schemas/Entry'}}
    Entry:
      type: object
      required: [sequence, source, message]
      properties:
        sequence: {type: integer}
        source: {type: string}
        message: {type: string}
        retried: {type: boolean}

    # A tiny body, whose sender sorts the keys.
    Booking:
      type: object
      required: [room, guest, nights]
      properties:
        room: {type: string, enum: [single, double, suite]}
        guest: {type: string, minLength: 1, maxLength: 80}
        nights: {type: integer, minimum: 1, maximum: 30}
        breakfast: {type: boolean}
        note: {type: string, maxLength: 200}

    # A list of allOf objects that each hold a small map.
    Cluster:
      type: object
      required: [machines]
      properties:
        machines: {type: array, items: {$ref: '#/components/schemas/Machine'}}
    Resource:
      type: object
      required: [id, name]
      properties:
        id: {type: integer, format: int64, minimum: 1}
        name: {type: string, minLength: 1, maxLength: 63}
        labels: {type: object, additionalProperties: {type: string, maxLength: 63}}
    Machine:
      allOf:
        - $ref: '#/components/schemas/Resource'
        - type: object
          required: [cores]
          properties:
            cores: {type: integer, minimum: 1, maximum: 256}
            ready: {type: boolean}

    # A form.
    Signup:
      type: object
      required: [name, email, plan]
      properties:
        name: {type: string, minLength: 1, maxLength: 100}
        email: {type: string, format: email}
        plan: {type: string, enum: [free, team, company]}
        seats: {type: integer, minimum: 1, maximum: 500}
        newsletter: {type: boolean}
        interests: {type: array, maxItems: 10, items: {type: string, maxLength: 30}}

    # A wide object, of which a body holds about four keys in five.
    Profile:
      type: object
      required: [accountName]
      properties:
        accountName: {type: string, maxLength: 60}
        accountLimit: {type: integer, minimum: 0}
        accountEnabled: {type: boolean}
        accountRegion: {type: string, maxLength: 60}
        accountQuota: {type: integer, minimum: 0}
        accountVisible: {type: boolean}
        accountContact: {type: string, maxLength: 60}
        accountRetries: {type: integer, minimum: 0}
        accountLocked: {type: boolean}
        accountNote: {type: string, maxLength: 60}
        accountPriority: {type: integer, minimum: 0}
        accountShared: {type: boolean}
        billingName: {type: string, maxLength: 60}
        billingLimit: {type: integer, minimum: 0}
        billingEnabled: {type: boolean}
        billingRegion: {type: string, maxLength: 60}
        billingQuota: {type: integer, minimum: 0}
        billingVisible: {type: boolean}
        billingContact: {type: string, maxLength: 60}
        billingRetries: {type: integer, minimum: 0}
        billingLocked: {type: boolean}
        billingNote: {type: string, maxLength: 60}
        billingPriority: {type: integer, minimum: 0}
        billingShared: {type: boolean}
        shippingName: {type: string, maxLength: 60}
        shippingLimit: {type: integer, minimum: 0}
        shippingEnabled: {type: boolean}
        shippingRegion: {type: string, maxLength: 60}
        shippingQuota: {type: integer, minimum: 0}
        shippingVisible: {type: boolean}
        shippingContact: {type: string, maxLength: 60}
        shippingRetries: {type: integer, minimum: 0}
        shippingLocked: {type: boolean}
        shippingNote: {type: string, maxLength: 60}
        shippingPriority: {type: integer, minimum: 0}
        shippingShared: {type: boolean}
        supportName: {type: string, maxLength: 60}
        supportLimit: {type: integer, minimum: 0}
        supportEnabled: {type: boolean}
        supportRegion: {type: string, maxLength: 60}
        supportQuota: {type: integer, minimum: 0}
        supportVisible: {type: boolean}
        supportContact: {type: string, maxLength: 60}
        supportRetries: {type: integer, minimum: 0}
        supportLocked: {type: boolean}
        supportNote: {type: string, maxLength: 60}
        supportPriority: {type: integer, minimum: 0}
        supportShared: {type: boolean}
        securityName: {type: string, maxLength: 60}
        securityLimit: {type: integer, minimum: 0}
        securityEnabled: {type: boolean}
        securityRegion: {type: string, maxLength: 60}
        securityQuota: {type: integer, minimum: 0}
        securityVisible: {type: boolean}
        securityContact: {type: string, maxLength: 60}
        securityRetries: {type: integer, minimum: 0}
        securityLocked: {type: boolean}
        securityNote: {type: string, maxLength: 60}
        securityPriority: {type: integer, minimum: 0}
        securityShared: {type: boolean}
        displayName: {type: string, maxLength: 60}
        displayLimit: {type: integer, minimum: 0}
        displayEnabled: {type: boolean}
        displayRegion: {type: string, maxLength: 60}
        displayQuota: {type: integer, minimum: 0}
        displayVisible: {type: boolean}
        displayContact: {type: string, maxLength: 60}
        displayRetries: {type: integer, minimum: 0}
        displayLocked: {type: boolean}
        displayNote: {type: string, maxLength: 60}
        displayPriority: {type: integer, minimum: 0}
        displayShared: {type: boolean}
        searchName: {type: string, maxLength: 60}
        searchLimit: {type: integer, minimum: 0}
        searchEnabled: {type: boolean}
        searchRegion: {type: string, maxLength: 60}
        searchQuota: {type: integer, minimum: 0}
        searchVisible: {type: boolean}
        searchContact: {type: string, maxLength: 60}
        searchRetries: {type: integer, minimum: 0}
        searchLocked: {type: boolean}
        searchNote: {type: string, maxLength: 60}
        searchPriority: {type: integer, minimum: 0}
        searchShared: {type: boolean}
        exportName: {type: string, maxLength: 60}
        exportLimit: {type: integer, minimum: 0}
        exportEnabled: {type: boolean}
        exportRegion: {type: string, maxLength: 60}
        exportQuota: {type: integer, minimum: 0}
        exportVisible: {type: boolean}
        exportContact: {type: string, maxLength: 60}
        exportRetries: {type: integer, minimum: 0}
        exportLocked: {type: boolean}
        exportNote: {type: string, maxLength: 60}
        exportPriority: {type: integer, minimum: 0}
        exportShared: {type: boolean}
        mobileName: {type: string, maxLength: 60}
        mobileLimit: {type: integer, minimum: 0}
        mobileEnabled: {type: boolean}
        mobileRegion: {type: string, maxLength: 60}
        mobileQuota: {type: integer, minimum: 0}
        mobileVisible: {type: boolean}
        mobileContact: {type: string, maxLength: 60}
        mobileRetries: {type: integer, minimum: 0}
        mobileLocked: {type: boolean}
        mobileNote: {type: string, maxLength: 60}
        mobilePriority: {type: integer, minimum: 0}
        mobileShared: {type: boolean}
        partnerName: {type: string, maxLength: 60}
        partnerLimit: {type: integer, minimum: 0}
        partnerEnabled: {type: boolean}
        partnerRegion: {type: string, maxLength: 60}
        partnerQuota: {type: integer, minimum: 0}
        partnerVisible: {type: boolean}
        partnerContact: {type: string, maxLength: 60}
        partnerRetries: {type: integer, minimum: 0}
        partnerLocked: {type: boolean}
        partnerNote: {type: string, maxLength: 60}
        partnerPriority: {type: integer, minimum: 0}
        partnerShared: {type: boolean}
