openapi: 3.2.0
info:
  title: Corner Shop
  version: 1.4.0
  description: Orders of a small shop.
servers: [{url: 'https://shop.example/v1'}]
x-charter-errors:
  ORDER_LOCKED: {status: 409, title: The order is being packed, owners: [orders]}
  OUT_OF_STOCK: {status: 422, title: The product is sold out, owners: [orders]}
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      tags: [orders]
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
        - {name: note, in: query, schema: {type: string, maxLength: 20}}
        - {name: X-Shop, in: header, schema: {type: string, minLength: 3}}
        - {name: region, in: cookie, schema: {type: string, enum: [north, south]}}
      responses:
        '200':
          description: The orders
          headers:
            X-Total: {required: true, schema: {type: integer, minimum: 0}}
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Order'}}
              examples:
                wrong: {value: [{id: 1}]}
                one: {value: [{id: o-17, product: tea, quantity: 2, version: 3}]}
                empty: {value: []}
    post:
      operationId: createOrder
      summary: Place an order
      tags: [orders]
      security: [{token: []}]
      x-charter-errors: [OUT_OF_STOCK]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Order'}
            example: {product: tea, quantity: 2}
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/Order'}
      responses:
        '201':
          description: The order
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
  /orders/latest:
    get:
      operationId: getLatest
      summary: Read the latest order
      tags: [orders]
      security: [{key: []}]
      responses:
        '200':
          description: The order
          content:
            application/xml: {schema: {$ref: '#/components/schemas/Order'}}
            application/json: {schema: {$ref: '#/components/schemas/Order'}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string, maxLength: 40}, example: o-17}]
    get:
      operationId: getOrder
      summary: Read an order
      tags: [orders]
      responses:
        '200':
          description: The order
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
        '404':
          description: There is no such order
          content:
            application/json:
              schema: {type: object, required: [message], properties: {message: {type: string}}}
              examples: {gone: {value: {message: No such order}}}
    delete:
      operationId: cancelOrder
      summary: Cancel an order
      tags: [orders]
      security: [{token: []}]
      x-charter-errors: [ORDER_LOCKED]
      responses:
        '204': {description: Cancelled}
  /orders/{id}/label:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    put:
      operationId: putLabel
      tags: [labels]
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        '204': {description: Stored}
    get:
      operationId: getLabel
      tags: [labels]
      responses:
        '200': {description: The label, content: {application/octet-stream: {}}}
    post:
      operationId: scanLabel
      tags: [labels]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [scan]
              properties: {scan: {type: string, format: binary}, dpi: {type: integer, minimum: 72}}
      responses:
        '204': {description: Stored}
  /events:
    get:
      operationId: watchOrders
      tags: [events]
      responses:
        '200':
          description: Each change
          content:
            application/jsonl:
              itemSchema: {type: object, required: [quantity], properties: {quantity: {type: integer}}}
  /socket:
    get:
      operationId: openSocket
      tags: [events]
      responses:
        '101': {description: A WebSocket}
        '204': {description: No upgrade was asked for}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    key: {type: apiKey, in: query, name: key}
  schemas:
    Order:
      type: object
      required: [id, product, quantity]
      properties:
        id: {type: string, readOnly: true}
        product: {type: string, minLength: 2, pattern: '^[a-z]+$'}
        quantity: {type: integer, minimum: 1, maximum: 99}
        version: {type: integer, x-charter-version: true}
        card: {type: string, writeOnly: true}
