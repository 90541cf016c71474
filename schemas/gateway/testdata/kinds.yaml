openapi: 3.2.0
info: {title: Kinds, version: '1'}
paths:
  /files/{folder}/{name}:
    get:
      parameters:
        - {name: folder, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
      responses: &done {'204': {description: Done}}
  /list:
    get:
      parameters:
        - {name: csv, in: query, explode: false, schema: &words {type: array, items: {type: string, minLength: 2}}}
        - {name: ids, in: query, schema: {type: array, items: {type: integer}}}
        - {name: filter, in: query, schema: {type: object, properties: {color: {enum: [red]}}}}
        - {name: 'page[number]', in: query, schema: {type: integer, minimum: 1}}
        - {name: 'tags[]', in: query, schema: {type: array, items: {type: integer}}}
        - {name: 'where[age]', in: query, style: deepObject, explode: true, schema: {type: object, properties: {min: {type: integer}}}}
        - {name: sort_by, in: query, schema: {enum: [name]}}
        - {name: X-Name, in: header, schema: {type: string, maxLength: 2}}
        - {name: plan, in: cookie, schema: {enum: [free]}}
      responses: *done
  /rpc?action=read:
    get: {responses: *done}
  /form:
    post:
      parameters: &limit [{name: limit, in: query, schema: {type: integer, maximum: 10}}]
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, properties: {role: {enum: [user]}, csv: *words}}
            encoding: {csv: {explode: false}}
          multipart/form-data:
            schema:
              type: object
              properties:
                name: {type: string, maxLength: 5}
                quoted: {type: string, minLength: 3}
                tags: {type: array, items: {type: string}}
                file: {type: string, format: binary}
            encoding: {quoted: {contentType: application/json}}
      responses: *done
  /lines:
    post:
      requestBody: {content: {application/jsonl: {itemSchema: {type: object}}}}
      responses: *done
    delete: {x-charter-audience: server-only, x-charter-reason: scheduler, responses: *done}
  /reindex:
    post: {x-charter-audience: server-only, x-charter-reason: scheduler, responses: *done}
  /any:
    post:
      parameters: *limit
      requestBody: {content: {multipart/form-data: {}}}
      responses: *done
    put:
      parameters: *limit
      requestBody: {content: {'*/*': {}}}
      responses: *done
  /events:
    get:
      responses:
        '200': {description: Counts, content: {text/event-stream: {schema: {type: object, properties: {n: {type: integer}}}}}}
