openapi: 3.1.0
info: {title: Shapes, version: '1'}
paths: {}
components:
  schemas:
    Order:
      description: What a customer buys.
      type: object
      required: [id, lines]
      properties:
        id: {type: string, format: uuid}
        _id: {type: integer, format: int32}
        note: {type: [string, 'null']}
        status: {type: string, enum: [open, so-so, so_so, '', '+1'], default: open}
        lines: {type: array, items: {type: object, required: [sku], properties: {sku: {type: string}}}}
        parent: {$ref: '#/components/schemas/Order', description: The order that this one replaces.}
        labels: {type: object, additionalProperties: {type: string}, default: {tier: basic}}
        total: {type: number, format: decimal}
        big: {type: string, format: int64}
        revision: {type: integer, x-charter-version: true}
        day: {type: string, format: date}
        at: {type: string, format: date-time}
        wait: {type: integer, x-go-type: time.Duration, x-go-name: Patience}
        old: {x-charter-retired: Leave it out.}
        2xl: {type: boolean}
        '@odata.count': {type: integer}
    RushOrder:
      allOf:
        - $ref: '#/components/schemas/Order'
        - {type: object, required: [hours], properties: {hours: {type: integer, maximum: 48}}}
    Purchase: {$ref: '#/components/schemas/Order'}
    Revision: {type: integer, x-charter-version: true}
    Amount: {type: integer, minimum: 0}
    Level:
      type: integer
      oneOf: [{title: LOW, const: 1}, {title: HIGH, const: 2, description: Wakes someone.}]
    Point:
      type: array
      minItems: 2
      prefixItems: [{type: number, title: x}, {type: number, title: y}, {type: string}]
      items: {type: boolean}
    Forest: {type: array, items: {$ref: '#/components/schemas/Forest'}}
    Size: {type: [string, integer]}
    Loose: {properties: {name: {type: string}}}
    Headers:
      type: object
      properties: {host: {type: string}}
      patternProperties: {'^x-': {type: integer}}
    Parcel:
      type: object
      properties:
        box: {type: object, properties: {width: {type: integer}}}
      if: {required: [air]}
      then: {properties: {box: {properties: {sealed: {type: boolean}}}}}

    Pet:
      type: object
      required: [kind]
      properties: {kind: {type: string}, name: {type: string}}
      discriminator: {propertyName: kind}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {bark: {type: string}}}]}
    Payment:
      type: object
      properties: {amount: {$ref: '#/components/schemas/Amount'}}
      oneOf:
        - {required: [card], properties: {card: {type: string}}}
        - {required: [account], properties: {account: {type: string}}}
    Contact:
      type: object
      properties: {mail: {type: string}, phone: {type: string}}
      anyOf: [{required: [mail]}, {required: [phone]}]
    Chain:
      anyOf:
        - {title: left, type: object, properties: {next: {$ref: '#/components/schemas/Chain'}, left: {type: integer}}}
        - {title: right, type: object, properties: {next: {$ref: '#/components/schemas/Chain'}, right: {type: integer}}}
