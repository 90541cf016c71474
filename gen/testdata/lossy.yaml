openapi: 3.1.0
info: {title: What a Go type may lose, version: '1'}
components:
  schemas:
    Rate: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    Triple: {type: number, multipleOf: 3}
    Narrow: {type: array, items: {type: number, exclusiveMaximum: 1, x-go-type: float32}}
    IDs: {type: array, uniqueItems: true, items: {type: string, format: uuid}}
    Times: {type: array, uniqueItems: true, items: {type: string, format: date-time}}
    Millis: {type: string, format: date-time, minLength: 24}
    Blobs: {type: array, uniqueItems: true, items: {type: string, format: byte}}
    Lines: {type: array, uniqueItems: true, items: {type: object, required: [id], properties: {id: {type: integer}, at: {type: object, properties: {x: {type: integer}}}}}}
    Patch: {type: object, minProperties: 1, properties: {name: {type: string}}}
    Either:
      oneOf:
        - {type: object, properties: {a: {type: string}}}
        - {type: object, properties: {b: {type: string}}}
    Inside:
      oneOf:
        - {type: object, properties: {o: {type: object, properties: {a: {type: string}}}}}
        - {type: object, properties: {o: {type: object, properties: {b: {type: string}}}}}
    Lists:
      oneOf:
        - {type: array, items: {type: object, properties: {a: {type: string}}}}
        - {type: array, items: {type: object, properties: {b: {type: string}}}}
    Waived: {type: object, required: [a], unevaluatedProperties: {readOnly: true}, anyOf: [{properties: {x: {type: string}}}, {properties: {y: {type: string}}}]}
    Spot: {type: object, required: [X], properties: {X: {type: integer, minimum: 0}, Y: {type: integer}}, x-go-type: image.Point, x-go-type-import: {path: image}}
    Opaque: {type: object, x-go-type: 'map[string]any'}
    Sheet:
      type: object
      properties:
        spot: {$ref: '#/components/schemas/Spot'}
        pin: {allOf: [{$ref: '#/components/schemas/Spot'}, {properties: {label: {type: string}}}]}
        beside: {$ref: '#/components/schemas/Spot', properties: {label: {type: string}}}
        branch:
          properties: {label: {type: string}}
          oneOf: [{$ref: '#/components/schemas/Spot'}, {type: object, required: [place], properties: {place: {type: string}}}]
        inner:
          allOf:
            - {type: object, properties: {at: {$ref: '#/components/schemas/Spot'}}}
            - {properties: {at: {properties: {label: {type: string}}}}}
        opaque: {allOf: [{$ref: '#/components/schemas/Opaque'}, {properties: {label: {type: string}}}]}
