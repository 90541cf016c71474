openapi: 3.1.0
info: {title: Shop, version: "1"}
servers:
  - url: https://api.shop.io/v1
  - url: https://{region}.sandbox.shop.io/test/v1
    variables: {region: {default: eu}}
paths:
  /orders:
    get:
      operationId: listOrders
      parameters:
        - {name: limit, in: query, required: true, schema: {type: integer}}
        - {name: state, in: query, schema: {enum: [OPEN, IN_TRANSIT]}}
      responses:
        "200": {description: Orders, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Order"}}}}}
    post:
      operationId: createOrder
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {properties: {number: {type: integer}}}}}}
  /orders/{id}/photo:
    put:
      operationId: putPhoto
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [file], properties: {file: {type: string, contentMediaType: image/png}, width: {type: integer}}}
      responses: {"204": {description: Stored}}
  /tokens:
    post:
      operationId: createToken
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [user], properties: {user: {type: string}, days: {type: integer}, mail: {}, phone: {}}, not: {required: [mail, phone]}}
      responses: {"204": {description: Sent}}
  /logins:
    post:
      operationId: logIn
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              properties: {days: {type: integer}}
              oneOf:
                - {required: [way, code], properties: {way: {const: mail}, code: {type: integer}}}
                - {required: [way, password], properties: {way: {const: password}}}
      responses: {"204": {description: Done}}
components:
  schemas:
    Order:
      type: object
      required: [customer, lines, currency]
      properties:
        customer: {type: string, format: email}
        currency: {enum: [EUR, USD], default: EUR}
        lines: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Line"}}
        note: {type: string}
    Payment:
      oneOf:
        - {type: object, required: [card], properties: {card: {type: string}}}
        - {type: object, required: [bank], properties: {bank: {type: string}}}
    Line:
      type: object
      required: [sku, quantity]
      properties: {sku: {type: string}, quantity: {type: integer}}
    Filter:
      allOf:
        - {type: object, additionalProperties: {}}
        - {type: object, properties: {not: {type: object}}, additionalProperties: false}
