openapi: 3.0.3
info: { title: News, version: "1" }
servers: [{ url: "https://news.example" }]
paths:
  /stories/{id}:
    get:
      operationId: getStory
      summary: Get one news story.
      parameters:
        - { name: id, in: path, required: true, description: The story's id, schema: { type: string } }
      responses:
        "200": { description: The story, content: { application/json: { schema: { type: object } } } }
