openapi: 3.0.3
info: { title: Chat, version: "1" }
servers: [{ url: "https://chat.example" }]
security: [{ bearer: [] }]
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Rows:
      description: A page
      content:
        application/json:
          schema:
            type: array
            items: { type: object, properties: { id: { type: string } } }
paths:
  /posts:
    get:
      operationId: listPosts
      summary: List posts, newest first.
      parameters:
        - { name: limit, in: query, schema: { type: integer } }
        - { name: before, in: query, schema: { type: string } }
        - { name: after, in: query, schema: { type: string } }
      responses: { "200": { $ref: "#/components/responses/Rows" } }
  /rooms:
    get:
      operationId: listRooms
      summary: List rooms.
      parameters:
        - { name: limit, in: query, schema: { type: integer } }
        - { name: after, in: query, schema: { type: string } }
      responses: { "200": { $ref: "#/components/responses/Rows" } }
  /views.open:
    get:
      operationId: views_open
      summary: Open a view for a user.
      parameters:
        - name: token
          in: query
          required: true
          description: Authentication token.
          schema: { type: string }
        - { name: user, in: query, required: maybe, schema: { type: string } }
  /files/{key+}:
    get:
      summary: Get a file's details.
      parameters:
        - { name: key+, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: It, headers: { ETag: { schema: { type: string } } } }
  /events:
    get:
      operationId: getEvents
      summary: Follow events as they happen.
      x-streaming: true
