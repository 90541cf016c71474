openapi: 3.0.3
info:
  title: Service
  version: 1.0.0
  description: Invented requests without JSON, of the kinds that real APIs get.
paths:
  /repos/{owner}/{repo}/tickets:
    get:
      operationId: listTickets
      security: [{bearer: []}]
      parameters:
        - {name: owner, in: path, required: true, schema: {type: string}}
        - {name: repo, in: path, required: true, schema: {type: string}}
        - {name: state, in: query, schema: {type: string, enum: [open, closed, all], default: open}}
        - {name: assignee, in: query, schema: {type: string}}
        - {name: creator, in: query, schema: {type: string}}
        - {name: labels, in: query, schema: {type: string}}
        - {name: sort, in: query, schema: {type: string, enum: [created, updated, comments], default: created}}
        - {name: direction, in: query, schema: {type: string, enum: [asc, desc], default: desc}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 30}}
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
      responses: &result {'200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Result'}}}}}
  /v1/customers/{customerId}:
    get:
      operationId: getCustomer
      security: [{headerKey: []}]
      parameters:
        - {name: customerId, in: path, required: true, schema: {type: string, format: uuid}}
        - {name: expand, in: query, schema: {type: array, items: {type: string, enum: [address, orders, balance]}}}
        - {name: If-None-Match, in: header, schema: {type: string}}
        - {name: Api-Version, in: header, required: true, schema: {type: string, format: date}}
      responses: *result
  /v1/forecast:
    get:
      operationId: getForecast
      security: [{queryKey: []}]
      parameters:
        - {name: latitude, in: query, required: true, schema: {type: number, minimum: -90, maximum: 90}}
        - {name: longitude, in: query, required: true, schema: {type: number, minimum: -180, maximum: 180}}
        - {name: hourly, in: query, explode: false, schema: {type: array, items: {type: string, enum: [temperature, humidity, rain, wind_speed, cloud_cover]}}}
        - {name: start_date, in: query, schema: {type: string, format: date}}
        - {name: end_date, in: query, schema: {type: string, format: date}}
        - {name: timezone, in: query, schema: {type: string}}
        - {name: metric, in: query, schema: {type: boolean}}
      responses: *result
  /cart/items/{position}:
    delete:
      operationId: removeCartItem
      security: [{session: []}]
      parameters:
        - {name: position, in: path, required: true, schema: {type: integer, format: int32, minimum: 0}}
        - {name: X-CSRF-Token, in: header, required: true, schema: {type: string, pattern: '^[A-Za-z0-9_-]{32}$'}}
        - {name: locale, in: cookie, schema: {type: string, pattern: '^[a-z]{2}(-[A-Z]{2})?$'}}
      responses: &done {'204': {description: Done.}}
  /jobs/{jobId}:
    get:
      operationId: getJob
      parameters:
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64}}
      responses: *result
  /hooks/sms:
    post:
      operationId: receiveSms
      parameters:
        - {name: X-Signature, in: header, required: true, schema: {type: string}}
      requestBody: {required: true, content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Sms'}}}}
      responses: *done
  /v1/payments:
    post:
      operationId: createPayment
      security: [{basic: []}]
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 255}}
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/Payment'}
            encoding: {shipping: {style: deepObject, explode: true}}
      responses: *result
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    headerKey: {type: apiKey, in: header, name: X-Api-Key}
    queryKey: {type: apiKey, in: query, name: key}
    session: {type: apiKey, in: cookie, name: sid}
  schemas:
    Result:
      type: object
      required: [id, status]
      properties: {id: {type: string}, status: {type: string, enum: [pending, done, failed]}}
    Sms:
      type: object
      required: [MessageId, AccountId, From, To, Body]
      properties:
        MessageId: {type: string, pattern: '^SM[0-9a-f]{32}$'}
        AccountId: {type: string, pattern: '^AC[0-9a-f]{32}$'}
        From: &phone {type: string, pattern: '^\+[1-9][0-9]{6,14}$'}
        To: *phone
        Body: {type: string, maxLength: 1600}
        Status: {type: string, enum: [received, delivered, failed]}
        NumMedia: {type: integer, minimum: 0}
        NumSegments: {type: integer, minimum: 1}
        MediaUrl: {type: string, format: uri}
        FromCity: {type: string}
        FromCountry: {type: string, minLength: 2, maxLength: 2}
    Payment:
      type: object
      required: [amount, currency]
      properties:
        amount: {type: integer, minimum: 1}
        currency: {type: string, minLength: 3, maxLength: 3}
        customer: {type: string, maxLength: 5000}
        description: {type: string, maxLength: 1000}
        confirm: {type: boolean}
        capture_method: {type: string, enum: [automatic, manual]}
        receipt_email: {type: string, format: email}
        shipping:
          type: object
          properties: {name: {type: string}, city: {type: string}, postal_code: {type: string}}
