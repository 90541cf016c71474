openapi: 3.1.0
info: {title: Costly bodies and many callers, version: '1'}
paths:
  /tagged:
    post:
      operationId: echoTagged
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Tagged'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Tagged'}}}}}
  /untagged:
    post:
      operationId: echoUntagged
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Untagged'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Untagged'}}}}}
  /overlap:
    post:
      operationId: echoOverlap
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Overlap'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Overlap'}}}}}
  /unique:
    post:
      operationId: echoUnique
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Unique'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Unique'}}}}}
  /unevaluated:
    post:
      operationId: echoUnevaluated
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Unevaluated'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Unevaluated'}}}}}
  /keys:
    post:
      operationId: echoKeys
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Keys'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Keys'}}}}}
  /open:
    post:
      operationId: echoOpen
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Open'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Open'}}}}}
  /closed:
    post:
      operationId: echoClosed
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Closed'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Closed'}}}}}
  /wides:
    post:
      operationId: echoWides
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Wides'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Wides'}}}}}
  /nullwides:
    post:
      operationId: echoNullWides
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NullWides'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/NullWides'}}}}}
  /holders:
    post:
      operationId: echoHolders
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Holders'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Holders'}}}}}
  /patterns:
    post:
      operationId: echoPatterns
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Patterns'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Patterns'}}}}}
  /numbers:
    post:
      operationId: echoNumbers
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Numbers'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Numbers'}}}}}
  /secrets:
    post:
      operationId: echoSecrets
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Secrets'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Secrets'}}}}}
  /people:
    post:
      operationId: echoPerson
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}}
  /form:
    post:
      operationId: echoForm
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/Form'}
            encoding: {tree: {style: deepObject, explode: true}, map: {style: deepObject, explode: true}, ids: {explode: false}}
      responses: {'200': {description: Echoed, content: {application/json: {schema: {$ref: '#/components/schemas/Form'}}}}}
  /notes/{id}:
    post:
      operationId: echoNote
      security: [{oauth: [write]}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: q, in: query, required: true, schema: {type: array, items: {type: string}}}
        - {name: X-Mark, in: header, required: true, schema: {type: string, maxLength: 20}}
        - {name: crumb, in: cookie, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Note'}}
          application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Note'}}
          multipart/form-data: {schema: {$ref: '#/components/schemas/Note'}}
      responses:
        '200':
          description: Echoed
          headers: {X-Mark: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}
components:
  securitySchemes:
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://stress.example/token', scopes: {write: Write}}}}
  schemas:
    Note:
      type: object
      required: [text, count]
      additionalProperties: false
      properties:
        text: {type: string}
        count: {type: integer, minimum: 0}
        tags: {type: array, uniqueItems: true, items: {type: string}}
        labels: {type: object, additionalProperties: {type: string}}
        extra: {type: object}
        pin: {type: string, writeOnly: true}
    Form:
      type: object
      properties:
        tree: {$ref: '#/components/schemas/Untagged'}
        map: {type: object, additionalProperties: {type: string}}
        ids: {type: array, items: {type: integer}}
    Tagged:
      oneOf: [{$ref: '#/components/schemas/Left'}, {$ref: '#/components/schemas/Right'}]
      discriminator: {propertyName: tag}
    Left: {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Tagged'}}, tag: {const: l}}}
    Right: {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Tagged'}}, tag: {const: r}}}
    Untagged:
      oneOf:
        - {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Untagged'}}, tag: {type: integer}}}
        - {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Untagged'}}, tag: {type: string, pattern: '^l'}}}
        - {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Untagged'}}, tag: {type: string, pattern: '^r'}}}
    Overlap:
      anyOf:
        - {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Overlap'}}, tag: {type: string, minLength: 1}}}
        - {type: object, required: [tag], properties: {kids: {type: array, items: {$ref: '#/components/schemas/Overlap'}}, tag: {type: string, maxLength: 3}}}
    Unique:
      type: object
      properties:
        kids: {type: array, uniqueItems: true, items: {$ref: '#/components/schemas/Unique'}}
        tag: {type: string}
    Unevaluated:
      type: object
      unevaluatedProperties: false
      allOf: [{properties: {tag: {type: string}}}]
      anyOf:
        - properties: {kids: {type: array, unevaluatedItems: {$ref: '#/components/schemas/Unevaluated'}}}
        - properties: {kids: {type: array, contains: {$ref: '#/components/schemas/Unevaluated'}}}
    Keys: {type: object, propertyNames: {maxLength: 9}, additionalProperties: {type: integer}}
    Open: {type: object, properties: {tag: {type: string}}}
    Closed: {type: object, additionalProperties: false, properties: {tag: {type: string}}}
    Wides: {type: array, items: {$ref: '#/components/schemas/Wide'}}
    NullWides: {type: array, items: {anyOf: [{$ref: '#/components/schemas/Wide'}, {type: 'null'}]}}
    Holders: {type: array, items: {type: object, properties: {w: {$ref: '#/components/schemas/Wide'}}}}
    Patterns: {type: array, items: {type: string, pattern: '^(a+)+\1$'}}
    Numbers: {type: array, items: {type: number, multipleOf: 0.007}}
    Person:
      anyOf: [{$ref: '#/components/schemas/Named'}, {$ref: '#/components/schemas/Aged'}]
    Named:
      type: object
      properties: {id: {type: string, readOnly: true}, name: {type: string}, kin: {type: array, items: {$ref: '#/components/schemas/Named'}}, notes: {$ref: '#/components/schemas/Open'}}
    Aged:
      type: object
      properties: {age: {type: integer}, kin: {type: array, items: {$ref: '#/components/schemas/Aged'}}, notes: {type: object, additionalProperties: {type: string}}}
    Team:
      anyOf:
        - {type: object, properties: {name: {type: string}, id: {type: string, format: uuid}, tags: {type: array, items: {type: string}}, kin: {type: array, items: {$ref: '#/components/schemas/Open'}}}}
        - {type: object, properties: {name: {type: string}, id: {type: string}, tags: {type: array, items: {type: string}}, kin: {type: array, items: {$ref: '#/components/schemas/Aged'}}}}
    Teams: {type: array, items: {$ref: '#/components/schemas/Team'}}
    FewWides: {type: array, maxItems: 10, items: {$ref: '#/components/schemas/Wide'}}
    Tree:
      anyOf:
        - {title: Fork, type: object, properties: {kids: {type: array, items: {$ref: '#/components/schemas/Tree'}}}}
        - {type: object}
    Secret:
      type: object
      properties: {name: {type: string}, pin: {type: string, writeOnly: true}}
    Secrets:
      type: object
      properties:
        kids: {type: array, items: {$ref: '#/components/schemas/Secrets'}}
        tag: {type: string}
        any: {anyOf: [{$ref: '#/components/schemas/Secret'}, {type: object}]}
        map: {type: object, additionalProperties: {$ref: '#/components/schemas/Secret'}}
        matched: {type: object, patternProperties: {'^a': {$ref: '#/components/schemas/Secret'}, '^b': {type: string}}}
        both: {type: object, properties: {a: {type: object}}, patternProperties: {'^a': {$ref: '#/components/schemas/Secret'}}}
        tuple: {type: array, prefixItems: [{type: string}, {$ref: '#/components/schemas/Secret'}]}
        when: {type: object, if: {required: [name]}, then: {$ref: '#/components/schemas/Secret'}}
        mixed: {type: [object, string], allOf: [{$ref: '#/components/schemas/Secret'}]}
        valued: {type: object, additionalProperties: {type: string, writeOnly: true}}
        spelled: {type: object, patternProperties: {'^p': {type: string, writeOnly: true}}}
        wrapped: {type: object, properties: {pin: {allOf: [{type: string, writeOnly: true}]}}}
        nullable: {type: object, properties: {pin: {anyOf: [{type: string, writeOnly: true}, {type: 'null'}]}}}
    Wide:
      type: object
      properties:
        f0: {type: string}
        f1: {type: string}
        f2: {type: string}
        f3: {type: string}
        f4: {type: string}
        f5: {type: string}
        f6: {type: string}
        f7: {type: string}
        f8: {type: string}
        f9: {type: string}
        f10: {type: string}
        f11: {type: string}
        f12: {type: string}
        f13: {type: string}
        f14: {type: string}
        f15: {type: string}
        f16: {type: string}
        f17: {type: string}
        f18: {type: string}
        f19: {type: string}
        f20: {type: string}
        f21: {type: string}
        f22: {type: string}
        f23: {type: string}
        f24: {type: string}
        f25: {type: string}
        f26: {type: string}
        f27: {type: string}
        f28: {type: string}
        f29: {type: string}
        f30: {type: string}
        f31: {type: string}
        f32: {type: string}
        f33: {type: string}
        f34: {type: string}
        f35: {type: string}
        f36: {type: string}
        f37: {type: string}
        f38: {type: string}
        f39: {type: string}
        f40: {type: string}
        f41: {type: string}
        f42: {type: string}
        f43: {type: string}
        f44: {type: string}
        f45: {type: string}
        f46: {type: string}
        f47: {type: string}
        f48: {type: string}
        f49: {type: string}
        f50: {type: string}
        f51: {type: string}
        f52: {type: string}
        f53: {type: string}
        f54: {type: string}
        f55: {type: string}
        f56: {type: string}
        f57: {type: string}
        f58: {type: string}
        f59: {type: string}
        f60: {type: string}
        f61: {type: string}
        f62: {type: string}
        f63: {type: string}
        f64: {type: string}
        f65: {type: string}
        f66: {type: string}
        f67: {type: string}
        f68: {type: string}
        f69: {type: string}
        f70: {type: string}
        f71: {type: string}
        f72: {type: string}
        f73: {type: string}
        f74: {type: string}
        f75: {type: string}
        f76: {type: string}
        f77: {type: string}
        f78: {type: string}
        f79: {type: string}
        f80: {type: string}
        f81: {type: string}
        f82: {type: string}
        f83: {type: string}
        f84: {type: string}
        f85: {type: string}
        f86: {type: string}
        f87: {type: string}
        f88: {type: string}
        f89: {type: string}
        f90: {type: string}
        f91: {type: string}
        f92: {type: string}
        f93: {type: string}
        f94: {type: string}
        f95: {type: string}
        f96: {type: string}
        f97: {type: string}
        f98: {type: string}
        f99: {type: string}
