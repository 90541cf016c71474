openapi: 3.2.0
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example/v1"}]
security: [{token: []}]
x-charter-errors:
  ORDER_LOCKED: {status: 409, title: The order is locked, owners: [orders]}
paths:
  /orders:
    get:
      operationId: listOrders
      parameters:
        - {name: pageSize, in: query, schema: {type: integer, maximum: 100}}
        - {name: X-Shop, in: header, required: true, schema: {type: string, format: uuid}}
      responses:
        "200":
          description: The orders.
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Order"}}}
    post:
      operationId: createOrder
      x-charter-errors: [ORDER_LOCKED]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
            examples:
              misspelt: {value: {quantity: 1, card_token: a}}
              good: {value: {quantity: 7}}
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Order"}}
          application/xml: {schema: {$ref: "#/components/schemas/Order"}}
      responses:
        "201":
          description: The order.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Order"}}
        4XX:
          description: A refusal.
          content:
            application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}
  /orders/{id}:
    delete:
      operationId: deleteOrder
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "204": {description: Gone.}
  /feed:
    get:
      operationId: watchOrders
      responses:
        "200":
          description: A stream.
          content:
            application/jsonl: {itemSchema: {$ref: "#/components/schemas/Order"}}
webhooks:
  shipped:
    post:
      operationId: orderShipped
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/Order"}}
      responses:
        "204": {description: Taken.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Order:
      description: "An order. <!-- charter: schema=Gone -->\n```json\n{\n```"
      type: object
      required: [id, quantity]
      properties:
        id: {type: integer, readOnly: true}
        quantity: {type: integer, minimum: 1, default: 1}
        cardToken: {type: string, writeOnly: true}
        count: {x-charter-retired: Write quantity.}
        gift:
          type: [object, "null"]
          properties:
            note: {type: string, maxLength: 80, pattern: "^(a|b)"}
    Address: {type: object, required: [street], properties: {street: {type: string}}}
    money: {$ref: schemas/money.yaml}
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator: {propertyName: species}
    Cat: {type: object, required: [species], properties: {species: {type: string}, lives: {type: integer}}}
    Dog: {type: object, required: [species], properties: {species: {type: string}, tricks: {type: integer}}}
