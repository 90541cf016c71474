openapi: 3.0.3
info:
  title: Payloads
  version: 1.0.0
  description: Invented payloads, of the kinds that real APIs have. The workload adds an operation that echoes each body.
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  schemas:
    Labels: {type: object, additionalProperties: {type: string, maxLength: 500}}

    # A payment, with many nulls, and references that may be expanded.
    Charge:
      type: object
      required: [id, object, amount, currency, status, created, paid, customer, billing_details, metadata, refunds]
      properties:
        id: {type: string, maxLength: 255}
        object: {type: string, enum: [charge]}
        amount: {type: integer, minimum: 0}
        amount_refunded: {type: integer, minimum: 0}
        application: &maybeText {type: string, maxLength: 5000, nullable: true}
        application_fee: &maybeCount {type: integer, nullable: true}
        currency: {type: string, pattern: '^[a-z]{3}$'}
        status: {type: string, enum: [pending, succeeded, failed]}
        created: {type: integer, format: int64}
        paid: {type: boolean}
        disputed: {type: boolean}
        description: *maybeText
        failure_code: *maybeText
        failure_message: *maybeText
        receipt_email: *maybeText
        receipt_number: *maybeText
        statement_text: *maybeText
        transfer_group: *maybeText
        customer: &payer {oneOf: [{type: string}, {$ref: '#/components/schemas/Payer'}]}
        on_behalf_of: *payer
        billing_details: {$ref: '#/components/schemas/Billing'}
        metadata: {$ref: '#/components/schemas/Labels'}
        refunds:
          type: array
          items:
            type: object
            required: [id, amount, reason]
            properties: {id: {type: string}, amount: {type: integer}, reason: *maybeText, receipt_number: *maybeText, fee: *maybeCount}
    Payer:
      type: object
      required: [id, balance, delinquent]
      properties:
        id: {type: string}
        balance: {type: integer}
        delinquent: {type: boolean}
        default_source: *maybeText
        discount: *maybeText
        locales: {type: array, items: {type: string}}
        shipping: {$ref: '#/components/schemas/Billing'}
    Billing:
      type: object
      properties:
        name: *maybeText
        email: *maybeText
        phone: *maybeText
        address:
          type: object
          nullable: true
          properties: {line1: *maybeText, line2: *maybeText, city: *maybeText, state: *maybeText, postal_code: *maybeText, country: *maybeText}

    # An event of a repository, with long URLs. Its sender has more keys than the contract.
    Push:
      type: object
      required: [ref, before, after, commits, repository, sender]
      properties:
        after: &sha {type: string, minLength: 40, maxLength: 40}
        before: *sha
        commits:
          type: array
          items:
            type: object
            required: [id, message, timestamp, url]
            properties:
              added: &texts {type: array, items: {type: string}}
              distinct: {type: boolean}
              id: *sha
              message: {type: string}
              modified: *texts
              timestamp: &time {type: string, format: date-time}
              url: &url {type: string, format: uri}
        compare: *url
        forced: {type: boolean}
        ref: {type: string}
        repository:
          type: object
          required: [id, full_name, owner]
          properties:
            branches_url: {type: string}
            contents_url: {type: string}
            full_name: {type: string}
            html_url: *url
            id: {type: integer, format: int64}
            issues_url: {type: string}
            owner: {$ref: '#/components/schemas/Account'}
            private: {type: boolean}
            releases_url: {type: string}
        sender: {$ref: '#/components/schemas/Account'}
    Account:
      type: object
      required: [id, login]
      properties: {avatar_url: *url, followers_url: *url, id: {type: integer}, login: {type: string}, starred_url: {type: string}, type: {type: string}}

    # A request to a language model, and one piece of its answer.
    Chat:
      type: object
      required: [model, messages]
      properties:
        model: {type: string}
        messages:
          type: array
          minItems: 1
          items:
            type: object
            required: [role, content]
            properties:
              role: {type: string, enum: [system, user, assistant, tool]}
              content: {oneOf: [{type: string}, {type: array, items: {$ref: '#/components/schemas/ChatPart'}}]}
        temperature: {type: number, minimum: 0, maximum: 2}
        max_tokens: *maybeCount
        stream: {type: boolean}
        tools:
          type: array
          items: {type: object, required: [name], properties: {name: {type: string, pattern: '^[a-zA-Z0-9_-]{1,64}$'}, parameters: {}}}
    ChatPart:
      oneOf: [{$ref: '#/components/schemas/TextPart'}, {$ref: '#/components/schemas/ImagePart'}]
      discriminator: {propertyName: type, mapping: {text: '#/components/schemas/TextPart', image: '#/components/schemas/ImagePart'}}
    TextPart: {type: object, required: [type, text], properties: {type: {type: string, enum: [text]}, text: {type: string}}}
    ImagePart:
      type: object
      required: [type, url]
      properties: {type: {type: string, enum: [image]}, url: {type: string}, detail: {type: string, enum: [low, high, auto]}}
    Chunk:
      type: object
      required: [id, created, choices]
      properties:
        id: {type: string}
        created: {type: integer}
        choices:
          type: array
          items:
            type: object
            required: [index, delta]
            properties: {index: {type: integer}, delta: {type: object, properties: {role: {type: string}, content: *maybeText}}, finish_reason: *maybeText}

    # A resource of a cluster.
    Deployment:
      type: object
      required: [apiVersion, kind, metadata, spec]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          required: [selector, template]
          properties:
            replicas: {type: integer, format: int32, minimum: 0}
            selector: {type: object, properties: {matchLabels: {$ref: '#/components/schemas/Labels'}}}
            template:
              type: object
              properties:
                metadata: {$ref: '#/components/schemas/Metadata'}
                containers: {type: array, items: {$ref: '#/components/schemas/Container'}}
    Metadata:
      type: object
      properties:
        name: {type: string, maxLength: 253}
        namespace: {type: string}
        uid: &uuid {type: string, format: uuid}
        creationTimestamp: *time
        labels: {$ref: '#/components/schemas/Labels'}
        annotations: {$ref: '#/components/schemas/Labels'}
    Container:
      type: object
      required: [name, image]
      properties:
        name: {type: string}
        image: {type: string}
        args: *texts
        ports:
          type: array
          items: {type: object, required: [port], properties: {port: {oneOf: [{type: integer}, {type: string}]}, protocol: {type: string, enum: [TCP, UDP]}}}
        env: {type: array, items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}}}}
        resources: {type: object, properties: {requests: {$ref: '#/components/schemas/Labels'}, limits: {$ref: '#/components/schemas/Labels'}}}

    Hits:
      type: object
      required: [took, total, hits]
      properties:
        took: {type: integer}
        timed_out: {type: boolean}
        total: {type: integer, format: int64}
        hits:
          type: array
          items:
            type: object
            required: [_id, _score]
            properties:
              _id: {type: string}
              _score: {type: number}
              _source: {type: object, properties: {title: {type: string}, price: {type: number}, tags: *texts, published: &date {type: string, format: date}}}
              highlight: {type: object, additionalProperties: *texts}

    Metrics:
      type: object
      required: [series]
      properties:
        series:
          type: array
          items:
            type: object
            required: [metric, points]
            properties:
              metric: {type: string, pattern: '^[a-z][a-z0-9_.]*$'}
              type: {type: string, enum: [count, rate, gauge]}
              tags: *texts
              points:
                type: array
                items: {type: object, required: [timestamp, value], properties: {timestamp: {type: integer, format: int64}, value: {type: number}}}

    Features:
      type: object
      required: [type, features]
      properties:
        type: {type: string, enum: [FeatureCollection]}
        features:
          type: array
          items:
            type: object
            required: [geometry]
            properties:
              id: {type: integer}
              geometry:
                oneOf: [{$ref: '#/components/schemas/Point'}, {$ref: '#/components/schemas/Polygon'}]
                discriminator: {propertyName: type}
              properties: {$ref: '#/components/schemas/Labels'}
    Point:
      type: object
      required: [type, coordinates]
      properties: {type: {type: string}, coordinates: &position {type: array, minItems: 2, maxItems: 3, items: {type: number, minimum: -180, maximum: 180}}}
    Polygon:
      type: object
      required: [type, coordinates]
      properties: {type: {type: string}, coordinates: {type: array, items: {type: array, minItems: 4, items: *position}}}

    Records:
      type: object
      required: [records]
      properties:
        records:
          type: array
          maxItems: 1000
          items:
            type: object
            required: [time, level, message]
            properties:
              time: *time
              level: {type: string, enum: [debug, info, warn, error]}
              message: {type: string}
              stack: {type: string}
              fields: {type: object, additionalProperties: {}}

    Contacts:
      type: object
      required: [data, has_more]
      properties:
        data:
          type: array
          maxItems: 100
          items:
            type: object
            additionalProperties: false
            required: [id, email, status, created_at]
            properties:
              id: *uuid
              email: {type: string, format: email}
              first_name: {type: string, maxLength: 100}
              status: {type: string, enum: [subscribed, bounced, archived]}
              created_at: *time
              birthday: {type: string, format: date, nullable: true}
              score: {type: integer, minimum: 0, maximum: 100}
        has_more: {type: boolean}
        next_cursor: *maybeText

    # A deep configuration.
    Routing:
      type: object
      required: [receiver]
      additionalProperties: false
      properties:
        receiver: {type: string, minLength: 1}
        match: {$ref: '#/components/schemas/Labels'}
        delivery:
          type: object
          properties:
            timeout: &duration {type: string, pattern: '^[0-9]+(ms|s|m|h)$'}
            retry:
              type: object
              properties:
                attempts: {type: integer, minimum: 0, maximum: 10}
                backoff: {type: object, properties: {first: *duration, factor: {type: number}, jitter: {type: boolean}}}
        routes: {type: array, items: {$ref: '#/components/schemas/Routing'}}

    Agenda:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [summary, start, end]
            properties:
              summary: {type: string, maxLength: 200}
              start: &moment {type: object, required: [dateTime], properties: {dateTime: *time, timeZone: {type: string}}}
              end: *moment
              attendees:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}, optional: {type: boolean, default: false}}}

    Spans:
      type: object
      required: [spans]
      properties:
        spans:
          type: array
          items:
            type: object
            required: [traceId, spanId, name, startNanos, endNanos]
            properties:
              traceId: {type: string, pattern: '^[0-9a-f]{32}$'}
              spanId: {type: string, pattern: '^[0-9a-f]{16}$'}
              name: {type: string}
              startNanos: {type: integer, format: int64}
              endNanos: {type: integer, format: int64}
              attributes:
                type: array
                items:
                  type: object
                  required: [key, value]
                  properties:
                    key: {type: string}
                    value: {type: object, properties: {stringValue: {type: string}, intValue: {type: integer}, boolValue: {type: boolean}}}

    Mail:
      type: object
      required: [from, to, subject]
      properties:
        from: {type: string, format: email}
        to: {type: array, minItems: 1, maxItems: 50, uniqueItems: true, items: {type: string}}
        subject: {type: string, maxLength: 998}
        html: {type: string}
        attachments:
          type: array
          items: {type: object, required: [filename, content], properties: {filename: {type: string}, content: {type: string, format: byte}}}

    Book:
      type: object
      required: [symbol, sequence, bids, asks]
      properties:
        symbol: {type: string}
        sequence: {type: integer, format: int64}
        bids: &levels {type: array, items: {type: array, minItems: 2, maxItems: 2, items: {type: string, maxLength: 24}}}
        asks: *levels

    Product:
      type: object
      required: [title, variants]
      properties:
        title: {type: string, minLength: 1, maxLength: 255}
        vendor: {type: string}
        variants:
          type: array
          items:
            allOf:
              - {type: object, required: [id, sku], properties: {id: {type: integer, format: int64}, sku: {type: string}, barcode: *maybeText}}
              - type: object
                required: [price]
                properties: {price: {type: number, minimum: 0}, taxable: {type: boolean}, grams: {type: integer, minimum: 0}, options: *texts}

    # Tiny bodies.
    Toggle: {type: object, required: [enabled], properties: {enabled: {type: boolean}, reason: {type: string}}}
    Login:
      type: object
      required: [username, password]
      properties: {username: {type: string, minLength: 3, maxLength: 64}, password: {type: string, minLength: 8}, remember: {type: boolean}}

    Grant:
      type: object
      required: [grant_type, code, client_id]
      properties:
        grant_type: {type: string, enum: [authorization_code, refresh_token]}
        code: {type: string, maxLength: 512}
        redirect_uri: {type: string}
        client_id: *uuid
        scope: {type: string}

# This comes last, so that operations can be appended.
paths:
  /search:
    get:
      operationId: search
      parameters:
        - {name: q, in: query, required: true, schema: {type: string, maxLength: 256}}
        - {name: label, in: query, schema: *texts}
        - {name: since, in: query, schema: *time}
        - {name: radius, in: query, schema: {type: number, minimum: 0}}
        - {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
      responses: &toggle {'200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Toggle'}}}}}
  /v2/organizations/{organization}/flags/{flag}:
    get:
      operationId: getFlag
      security: [{bearer: []}]
      parameters:
        - {name: organization, in: path, required: true, schema: {type: integer, format: int64, minimum: 1}}
        - {name: flag, in: path, required: true, schema: {type: string, pattern: '^[a-z][a-z0-9-]*$'}}
      responses: *toggle
  /reports/{day}:
    delete:
      operationId: deleteReports
      parameters:
        - {name: day, in: path, required: true, schema: *date}
        - {name: ids, in: query, explode: false, schema: {type: array, maxItems: 50, items: {type: integer, format: int64}}}
        - {name: filter, in: query, style: deepObject, explode: true, schema: {type: object, properties: {owner: {type: string}, draft: {type: boolean}}}}
        - {name: Idempotency-Key, in: header, required: true, schema: *uuid}
        - {name: session, in: cookie, required: true, schema: {type: string, minLength: 16}}
      responses: *toggle
  /token:
    post:
      operationId: grantToken
      requestBody: {required: true, content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Grant'}}}}
      responses: *toggle
