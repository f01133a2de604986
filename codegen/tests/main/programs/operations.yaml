openapi: 3.1.0
info: { title: Shop, version: "1" }
paths:
  /repos/{owner}/{repo}/issues:
    parameters:
      - { name: owner, in: path, required: true, schema: { type: string } }
      - { name: repo, in: path, required: true, schema: { type: string } }
    get:
      operationId: list-issues
      tags: [issues]
      summary: Lists the issues.
      parameters:
        - { name: per_page, in: query, schema: { type: integer, minimum: 1, maximum: 100 } }
        - { name: state, in: query, schema: { type: string, enum: [open, closed] } }
        - { name: q, in: query, schema: { type: string } }
        - { name: labels, in: query, explode: false, schema: { type: array, items: { type: string } } }
        - { name: filter, in: query, content: { application/json: { schema: { type: object, additionalProperties: { type: string } } } } }
        - { name: api_key, in: query, schema: { type: string } }
        - { name: X-Note, in: header, schema: { type: string } }
        - { name: Authorization, in: header, schema: { type: string } }
        - { name: theme, in: cookie, schema: { type: string } }
      responses:
        "200":
          description: They.
          headers:
            X-Total: { required: true, schema: { type: integer } }
          content:
            application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Issue" } } }
            text/event-stream: { schema: { $ref: "#/components/schemas/Issue" } }
            application/jsonl: { schema: { $ref: "#/components/schemas/Issue" } }
        "404": { description: No such repository. }
        5XX:
          description: Trouble.
          content: { text/plain: { schema: { type: string } } }
    post:
      operationId: create-issue
      tags: [issues]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Issue" } } }
      responses:
        "204": { description: Made. }
        default:
          description: A problem.
          content: { application/problem+json: { schema: { type: object, required: [title], properties: { title: { type: string } } } } }
  /repos/new/{repo}/issues:
    get:
      operationId: new-issues
      parameters: [{ name: repo, in: path, required: true, schema: { type: string } }]
  /charges:
    post:
      operationId: charge
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            encoding: { items: { style: deepObject, explode: true }, metadata: { style: deepObject, explode: true } }
            schema:
              type: object
              required: [amount]
              properties:
                amount: { type: integer }
                capture: { type: boolean }
                note: { type: string }
                metadata: { type: object, additionalProperties: { type: string } }
                items:
                  type: array
                  items: { type: object, required: [price], properties: { price: { type: string }, quantity: { type: integer } } }
  /files:
    post:
      operationId: upload
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: { type: string, format: binary }
                note: { type: string }
                sizes: { type: array, items: { type: integer } }
                issue: { $ref: "#/components/schemas/Issue" }
    put:
      operationId: put-bytes
      requestBody: { required: true, content: { application/octet-stream: {} } }
    patch:
      operationId: put-text
      requestBody: { required: true, content: { text/plain: { schema: { type: string } } } }
components:
  securitySchemes:
    query: { type: apiKey, in: query, name: api_key }
    header: { type: apiKey, in: header, name: X-Key }
  schemas:
    Issue:
      type: object
      required: [title]
      properties:
        title: { type: string, minLength: 1 }
        state: { type: string, enum: [open, closed] }
