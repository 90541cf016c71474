# Schemas of the kinds that generators get wrong.
openapi: 3.1.0
info: {title: Hard, version: '1'}
components:
  schemas:
    # An alias that is reached again within a type argument.
    Link: {oneOf: [{$ref: '#/components/schemas/Node'}, {type: 'null'}]}
    Node: {type: object, required: [next], properties: {next: {$ref: '#/components/schemas/Link'}}}
    Grove: {type: [array, 'null'], items: {$ref: '#/components/schemas/Wood'}}
    Wood: {$ref: '#/components/schemas/Grove'}
    Tree: {type: [object, 'null'], additionalProperties: {$ref: '#/components/schemas/Tree'}}

    Cat: {type: object, required: [kind], properties: {kind: {const: cat}, lives: {type: integer}}}
    Dog: {type: object, required: [kind], properties: {kind: {const: dog}, bark: {type: string}}}
    Pet: {oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}], discriminator: {propertyName: kind}}
    Owned: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {owner: {type: string}}}]}
    Stray: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {street: {type: string}}}]}

    # Only the discriminator names the key that Rock needs.
    Rock: {type: object, properties: {weight: {type: number}}}
    Thing: {oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Rock'}], discriminator: {propertyName: kind}}
    Matter: {oneOf: [{$ref: '#/components/schemas/Rock'}, {$ref: '#/components/schemas/Figure'}], discriminator: {propertyName: form}}

    # A union that its branches extend, with no discriminator.
    Figure:
      type: object
      properties: {colour: {type: string}}
      oneOf: [{$ref: '#/components/schemas/Circle'}, {$ref: '#/components/schemas/Square'}]
    Circle: {allOf: [{$ref: '#/components/schemas/Figure'}, {required: [radius], properties: {radius: {type: number}}}]}
    Square: {allOf: [{$ref: '#/components/schemas/Figure'}, {required: [side], properties: {side: {type: number}}}]}

    Mode: {type: integer, enum: [0, 1, 2], x-enum-varnames: [ModeOff, 'ON', Modern], x-enum-descriptions: [Does nothing.]}
    Model: {anyOf: [{type: string}, {enum: [small, large]}, {const: small}]}
    Mood: {enum: ['😀', '😢']}
    Mixed: {enum: [1, a, true, null, [1], {a: 1}]}
    Search:
      type: object
      properties:
        must: {anyOf: [{$ref: '#/components/schemas/Search'}, {}]}
        should: {description: At least one., anyOf: [{$ref: '#/components/schemas/Search'}, {}]}
        limit: {type: [integer, string], maximum: 9}
        offset: {type: [string, integer, 'null']}
        vector:
          anyOf:
            - {type: array, items: {type: number}}
            - {type: array, items: {type: array, items: {type: number}}}
            - {type: [boolean, string]}
            - {type: object, properties: {id: {type: string}, name: {type: string}}}
            - {type: object, properties: {id: {type: string}, path: {type: string}}}
        image: {type: string, contentEncoding: binary}

    Revision: {type: integer, x-charter-version: true}
    History:
      type: object
      properties:
        list: {type: array, items: {$ref: '#/components/schemas/Revision'}}
        byName: {type: object, additionalProperties: {anyOf: [{$ref: '#/components/schemas/Revision'}, {type: 'null'}]}}
        either: {oneOf: [{$ref: '#/components/schemas/Revision'}, {type: boolean}]}
    type: {type: object, properties: {MarshalJSON: {type: string}, '': {type: string}, x: {type: string, default: a}, getX: {type: string}}}
    Type: {type: array, items: {$ref: '#/components/schemas/type'}}
