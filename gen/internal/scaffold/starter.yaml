openapi: 3.1.0
info:
  title: Notes
  version: 0.1.0

# Declare error codes of your own here, each with the packages that emit it,
# and list them in an operation's x-charter-errors:
#
# x-charter-errors:
#   NOTE_LOCKED: {status: 409, title: The note is locked, owners: [handlers]}

paths:
  /notes:
    post:
      operationId: createNote
      summary: Create a note
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
            example: {text: Buy milk}
      responses:
        '201':
          description: The note as it was stored
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Note'}

  /notes/{id}:
    get:
      operationId: getNote
      summary: Read a note
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, maxLength: 64}}
      responses:
        '200':
          description: The note
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Note'}

components:
  schemas:
    Note:
      description: A short text to remember.
      type: object
      required: [id, text]
      properties:
        id: {type: string, readOnly: true}
        text: {type: string, minLength: 1, maxLength: 280}
