openapi: 3.1.0
info: {title: A server with one operation and no security, version: "1"}
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The order., content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
components:
  schemas:
    Order: {type: object, properties: {id: {type: string}}}
    Fault: {type: object, required: [reason], properties: {reason: {type: string}}}
