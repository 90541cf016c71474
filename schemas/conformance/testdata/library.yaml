openapi: 3.1.0
info: {title: Library, version: '1'}
paths:
  /shelves:
    get:
      operationId: listShelves
      parameters:
        - {name: order, in: query, schema: {enum: [name, age, size]}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 500}}
      responses:
        '200':
          description: The shelves
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Shelf'}}}}
    post:
      operationId: addShelf
      parameters: [{name: Idempotency-Key, in: header, required: true, schema: {type: string, format: uuid}}]
      requestBody: {$ref: '#/components/requestBodies/Shelf'}
      responses:
        '201': {$ref: '#/components/responses/Shelf'}
        '409': {description: The name is taken}
    delete:
      operationId: deleteShelves
      responses: {'204': {description: All are deleted}}
  /shelves/purge:
    post:
      operationId: purgeShelves
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [ids], properties: {ids: {type: array, minItems: 1, items: {type: integer, minimum: 1}}}}
      responses: {'204': {description: They are deleted}}
  /shelves/{shelfId}:
    parameters: [{$ref: '#/components/parameters/Shelf'}]
    get:
      operationId: getShelf
      responses:
        '200': {$ref: '#/components/responses/Shelf'}
        '404': {description: Missing}
    put:
      operationId: putShelf
      parameters: [{name: If-Match, in: header, required: true, schema: {type: string}}]
      requestBody: {$ref: '#/components/requestBodies/Shelf'}
      responses:
        '200': {$ref: '#/components/responses/Shelf'}
        '404': {description: Missing}
        '412': {description: Stale}
    delete:
      operationId: deleteShelf
      responses: {'204': {description: Deleted}, '404': {description: Missing}}
  /shelves/{shelfId}/books:
    parameters: [{$ref: '#/components/parameters/Shelf'}]
    get:
      operationId: listBooks
      responses:
        '200': {description: The books, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Book'}}}}}
        '404': {description: Missing}
    post:
      operationId: addBook
      requestBody: {$ref: '#/components/requestBodies/Book'}
      responses:
        '201': {$ref: '#/components/responses/Book'}
        '404': {description: Missing}
  # A book's position is its field number. Its id is another book's position.
  /books/{position}:
    parameters: [{$ref: '#/components/parameters/Book'}]
    get:
      operationId: getBook
      responses:
        '200': {$ref: '#/components/responses/Book'}
        '404': {description: Missing}
    patch:
      operationId: editBook
      requestBody: {$ref: '#/components/requestBodies/Book'}
      responses:
        '200': {$ref: '#/components/responses/Book'}
        '404': {description: Missing}
    delete:
      operationId: deleteBook
      responses: {'204': {description: Deleted}, '404': {description: Missing}}
  /books/{position}/lend:
    parameters: [{$ref: '#/components/parameters/Book'}]
    post:
      operationId: lendBook
      responses: {'204': {description: Lent}, '404': {description: Missing}, '409': {description: It is out}}
  /books/{position}/return:
    parameters: [{$ref: '#/components/parameters/Book'}]
    post:
      operationId: returnBook
      responses: {'204': {description: Returned}, '404': {description: Missing}, '409': {description: It is in}}
  /settings:
    put:
      operationId: putSettings
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses: {'204': {description: Stored}}
components:
  parameters:
    Shelf: {name: shelfId, in: path, required: true, schema: {type: integer, minimum: 1}, example: 1}
    Book: {name: position, in: path, required: true, schema: {type: integer, minimum: 1}, example: 1}
  requestBodies:
    Shelf: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Shelf'}}}}
    Book: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}}
  responses:
    Shelf: {description: A shelf, content: {application/json: {schema: {$ref: '#/components/schemas/Shelf'}}}}
    Book: {description: A book, content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}}
  schemas:
    Shelf:
      type: object
      required: [name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, minLength: 1, maxLength: 40}
        feed: {type: string, example: 'https://feeds.bookseller.org/new'}
    Book:
      type: object
      required: [title]
      properties:
        id: {type: integer, readOnly: true}
        number: {type: integer, readOnly: true}
        title: {type: string}
        note: {type: string}
        pages: {type: integer, minimum: 1, maximum: 5000}
        binding: {enum: [paper, cloth, spiral]}
        signed: {type: boolean}
        tags: {type: array, items: {type: string}}
        author: {$ref: '#/components/schemas/Person'}
        editor: {$ref: '#/components/schemas/Person'}
        origin:
          oneOf:
            - {type: object, required: [price], additionalProperties: false, properties: {price: {type: number}}}
            - {type: object, required: [donor], additionalProperties: false, properties: {donor: {type: string}}}
    Person: {type: object, properties: {born: {type: integer}}}
