openapi: 3.1.0
info: {title: Readings, version: '1'}
paths:
  /things/{name}:
    post:
      operationId: read
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: limit, in: query, required: true, schema: {type: integer}}
        - {name: note, in: query, schema: {type: string}}
        - {name: tag, in: query, required: true, schema: {type: array, items: {type: string}}}
        - {name: X-Tenant, in: header, schema: {type: string}}
        - {name: plan, in: cookie, schema: {type: string}}
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Body'}}
          application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Body'}}
          multipart/form-data: {schema: {$ref: '#/components/schemas/Body'}}
      responses:
        '200':
          description: The texts that the service read, by name
          content: {application/json: {schema: {type: object}}}
components:
  schemas:
    Body:
      type: object
      required: [label]
      properties:
        role: {type: string}
        count: {type: integer}
        label: {type: array, items: {type: string}}
