openapi: 3.1.0
info: {title: Copies, version: 1.0.0}
paths:
  /orders:
    post:
      operationId: place
      responses:
        '200': {description: Known., content: {application/json: {schema: &receipt {type: object, properties: {number: {type: integer}}}}}}
        '201': {description: New., content: {application/json: {schema: *receipt}}}
        '202': {description: Later., content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}}
components:
  schemas:
    Receipt: *receipt
    Address: &address
      type: object
      properties:
        city: {type: string, description: The town.}
        kind: {enum: [home, work, shop, farm, ship, tent, other]}
    Order:
      type: object
      properties:
        billing: *address
        shipping:
          description: Where it goes.
          type: object
          properties:
            city: {type: string, description: The port.}
            kind: {enum: [home, work, shop, farm, ship, tent, other]}
        either: &either {oneOf: [{type: string}, {$ref: '#/components/schemas/Cat'}]}
        or: *either
        dog: {oneOf: [{type: string}, {$ref: '#/components/schemas/Dog'}]}
        twice: {oneOf: [*address, *address, {$ref: '#/components/schemas/Address'}]}
        tree: {type: object, properties: {next: {$ref: '#/components/schemas/Order/properties/tree'}}}
        unrolled: {type: object, properties: {next: {type: object, properties: {next: {$ref: '#/components/schemas/Order/properties/unrolled'}}}}}
    Cat: &pet {type: object, required: [name], properties: {name: {type: string}}}
    Dog: *pet
    Node: {type: object, properties: {id: {type: string}, next: {$ref: '#/components/schemas/Node'}}}
    # Each differs from plain in one thing that the type or its methods depend on.
    Near:
      type: object
      properties:
        plain: {type: object, properties: {a: {type: string}}}
        bounded: {type: object, properties: {a: {type: string, maxLength: 1}}}
        required: {type: object, required: [a], properties: {a: {type: string}}}
        default: {type: object, properties: {a: {type: string, default: x}}}
        otherDefault: {type: object, properties: {a: {type: string, default: y}}}
        readOnly: {type: object, properties: {a: {type: string, readOnly: true}}}
        deprecated: {type: object, properties: {a: {type: string, deprecated: true}}}
        renamed: {type: object, properties: {a: {type: string, x-go-name: B}}}
        foreign: {type: object, properties: {a: {type: string, x-go-type: netip.Addr}}}
        otherForeign: {type: object, properties: {a: {type: string, x-go-type: netip.Prefix}}}
        cat: {type: object, properties: {a: {$ref: '#/components/schemas/Cat'}}}
        dog: {type: object, properties: {a: {$ref: '#/components/schemas/Dog'}}}
        node: {type: object, properties: {id: {type: string}, next: {$ref: '#/components/schemas/Node'}}}
