openapi: 3.1.0
info: {title: Stock, version: '1'}
paths:
  /items/{name}:
    put:
      operationId: setItem
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, maxLength: 20}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Item'}
      responses:
        '200':
          description: The item
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Item'}
        '409':
          description: The item cannot be changed
          content:
            application/json:
              schema: {type: object, required: [message], properties: {message: {type: string}}}
  /changes:
    get:
      operationId: watchChanges
      responses:
        '200':
          description: Each change
          content:
            text/event-stream:
              schema: {$ref: '#/components/schemas/Item'}
components:
  schemas:
    Item:
      type: object
      required: [count]
      properties:
        count: {type: integer, minimum: 1}
