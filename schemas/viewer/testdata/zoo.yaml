openapi: 3.2.0
info:
  title: Zoo <script>window.ran = 1</script>
  version: '1'
  description: |
    **Bold** <img src=x onerror="window.ran = 1"> [one](javascript:window.ran=1) [two](java&#115;cript:window.ran=1)
    <javascript:window.ran=1> ![logo](https://example.com/logo.png)

    <script>window.ran = 1</script>
servers: [{url: 'https://zoo.example/v1'}]
tags:
  - {name: '<i>animals</i>', parent: park, description: <iframe src=x></iframe>}
  - {name: park, summary: The <i>park</i>}
x-charter-errors:
  CAGE_FULL:
    status: 409
    title: The cage is <i>full</i>
    details: {type: object, required: [capacity], properties: {capacity: {type: integer, examples: [12]}}}
paths:
  /animals/{id}:
    put:
      operationId: putAnimal
      summary: Store an <i>animal</i>
      tags: ['<i>animals</i>']
      x-charter-errors: [CAGE_FULL]
      security: [{session: [], key: [], login: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, maxLength: 8}, example: "o'<i>/1"}
        - {name: filter, in: query, style: deepObject, explode: true, schema: {type: object, properties: {age: {type: integer}}}}
        - {name: limit, in: query, deprecated: true, schema: {type: integer, maximum: 50, default: 20}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Animal'}
            example: {kind: cat, serial: 9007199254740993, note: </textarea><i>}
      responses:
        '200': {description: <i>Stored</i>, content: {application/json: {schema: {$ref: '#/components/schemas/Animal'}}}}
  /photos:
    post:
      operationId: addPhoto
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [photo], properties: {photo: {type: string, format: binary}, caption: {type: string, examples: [Asleep]}}}
            encoding:
              photo: {contentType: 'image/*', headers: {X-Sizes: {required: true, schema: {type: array, items: {type: integer}}, example: [4, 3]}}}
              caption: {headers: {X-Note: {required: true, schema: {type: string}, example: 'a "b"; c'}, X-Language: {schema: {enum: [en, de]}}}}
      responses: {'204': {description: Added}}
    query:
      operationId: findPhotos
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, properties: {words: {type: string, examples: [a & b]}}}
      responses: {'204': {description: None}}
    additionalOperations:
      PURGE: {operationId: purgePhotos, responses: {'204': {description: Purged}}}
  /feed:
    get:
      operationId: watch
      responses:
        '200':
          description: Events
          content:
            text/event-stream:
              itemSchema:
                type: object
                required: [data]
                properties: {data: {type: string, contentMediaType: application/json, contentSchema: {$ref: '#/components/schemas/Animal'}}}
  /reindex:
    post:
      operationId: reindex
      x-charter-audience: server-only
      x-charter-reason: The scheduler calls it.
      responses: {'204': {description: Done}}
  /tickets:
    get: {operationId: listTickets, x-charter-planned: true, responses: {'204': {description: Done}}}
webhooks:
  born:
    post:
      operationId: born
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Cat'}}}}
      responses: {'204': {description: Noted}}
components:
  securitySchemes:
    session: {type: apiKey, in: cookie, name: sid}
    key: {type: apiKey, in: query, name: key}
    login: {type: http, scheme: basic}
  schemas:
    Animal:
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
    Cat:
      type: object
      required: [kind]
      properties:
        kind: {const: cat}
        serial: {type: integer, format: int64, minimum: 1}
        note: {type: string, description: <i>Free</i> text}
        mother: {$ref: '#/components/schemas/Cat'}
    Dog:
      type: object
      required: [kind]
      properties:
        kind: {const: dog}
        '"><i>': {enum: [<i>, </code>], default: <i>}
        collar: {type: object, properties: {engraving: {type: string, pattern: '^[A-Z]{3}-\d{4}$'}}}
