openapi: 3.2.0
info: {title: Exchanges, version: '1'}
paths:
  /json:
    get: {responses: {'200': {description: A count, content: {application/json: {schema: {$ref: '#/components/schemas/Count'}}}}}}
  /file:
    get: {responses: {'200': {description: Bytes, content: {application/octet-stream: {}}}}}
  /text:
    get:
      responses:
        '200': {description: Text, content: {text/plain: {schema: {type: string}}}}
        default: {description: A failure, content: {application/json: {schema: {$ref: '#/components/schemas/Count'}}}}
  /events:
    get:
      responses:
        '200':
          description: Counts
          content:
            text/event-stream:
              itemSchema:
                type: object
                required: [data]
                properties: {data: {type: string, maxLength: 20}, event: {type: string}, id: {type: string}}
  /lines:
    get: {responses: {'200': {description: Counts, content: {application/jsonl: {itemSchema: {$ref: '#/components/schemas/Count'}}}}}}
  /upload:
    put:
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        '200': {description: The same bytes, content: {application/octet-stream: {}}}
        '403': {description: Refused before the body is read}
  /socket:
    get: {responses: {'101': {description: An echo}}}
components:
  schemas:
    Count: {type: object, required: [n], properties: {n: {type: integer}}}
