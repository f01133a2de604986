openapi: 3.1.0
info: { title: Tracker, version: "1" }
paths:
  /projects/{project}/issues:
    parameters:
      - { name: project, in: path, required: true, schema: { type: string } }
    get:
      operationId: list-issues
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100 } }
      responses:
        "200":
          description: The newest issues.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Issue" } }
        "404": { description: The project has no issue. }
    post:
      operationId: create-issue
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Issue" }
      responses:
        "204": { description: It is stored. }
components:
  schemas:
    Issue:
      type: object
      required: [title]
      properties:
        title: { type: string, minLength: 1 }
    Serial: { type: integer, format: int32 }
    Paging:
      type: object
      properties:
        page: { type: integer, minimum: 1 }
        size: { enum: [10, 50] }
        zoom: { type: [number, "null"] }
        mine: { type: boolean }
        word: { type: string }
