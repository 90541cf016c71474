openapi: 3.1.0
info: {title: Shop, version: 1.2.0}
servers: [{url: /v1}]
security: [{key: []}]
x-charter-errors:
  ORDER_LOCKED: {status: 409, title: Locked}
  OUT_OF_STOCK: {status: 422, title: Out of stock}
paths:
  /orders:
    post:
      operationId: placeOrder
      x-charter-errors: [ORDER_LOCKED]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
      responses:
        201:
          description: Placed
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
        4XX: {description: Refused}
    get:
      operationId: listOrders
      parameters:
        - {$ref: '#/components/parameters/Trace'}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: limit, in: query, schema: {type: integer, maximum: 100}}
      responses:
        200: {description: Orders, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Order'}}}, text/csv: {}}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: cancelOrder
      security: [{oauth: [write]}]
      parameters: [{$ref: '#/components/parameters/Trace'}]
      responses: {204: {description: Cancelled}}
  /photos:
    put:
      operationId: putPhoto
      requestBody:
        content:
          image/png: {schema: {type: string, format: binary}}
          multipart/form-data: {schema: {properties: {file: {}}}, encoding: {file: {contentType: 'image/png, image/jpeg'}}}
      responses: {200: {description: Stored}}
  /refunds: {post: {operationId: refund, x-charter-planned: true, responses: {204: {description: Later}}}}
webhooks:
  shipped:
    post:
      requestBody: {content: {application/json: {schema: {properties: {carrier: {enum: [air, sea]}}}}}}
      responses: {202: {description: Heard}, 410: {description: Gone}}
components:
  parameters:
    Trace: {name: X-Trace, in: header, schema: {type: string}}
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth: {type: oauth2, flows: {}}
  schemas:
    Order:
      type: object
      required: [id, quantity]
      properties:
        id: {type: string, readOnly: true}
        quantity: {type: integer, maximum: 9}
        note: {type: string}
        payment: {$ref: '#/components/schemas/Payment'}
    Payment:
      oneOf: [{$ref: '#/components/schemas/Card'}, {$ref: '#/components/schemas/Cash'}]
      discriminator: {propertyName: kind, mapping: {card: '#/components/schemas/Card', cash: '#/components/schemas/Cash'}}
    Card: {type: object, required: [kind], properties: {kind: {type: string}, last4: {type: string, maxLength: 4}}}
    Cash: {type: object, required: [kind], properties: {kind: {type: string}}}
    Ping: {type: object, properties: {seq: {type: integer, minimum: 0}}}
