openapi: 3.2.0
info: {title: Pets, version: '1'}
paths:
  /pets:
    post:
      operationId: addPet
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
      responses: {'204': {description: Added.}}
components:
  schemas:
    Pet:
      discriminator: {propertyName: kind, defaultMapping: Other}
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Other'}]
    Cat: {type: object, x-discriminator-value: cat, properties: {lives: {type: integer}}}
    Other: {type: object, required: [name], properties: {name: {type: string}}}
