import { beforeAll, expect, it } from "vitest";
import { callTools } from "../../../bench/prism/call-tools.js";
import { importTo } from "../../support/import.js";
import { makeProject } from "../../support/project.js";

const API = `
openapi: 3.0.3
info: { title: Library, version: "1" }
security: [{ bearer: [] }]
paths:
  /books:
    get:
      parameters:
        - { name: tags, in: query, explode: false, schema: { type: array, minItems: 1, items: { enum: [new, rare] } } }
        - { name: years, in: query, style: pipeDelimited, explode: false, schema: { type: array, minItems: 1, items: { type: integer } } }
        - { name: filter, in: query, style: deepObject, schema: { type: object, properties: { lent: { type: boolean } } } }
        - { name: token, in: query, required: true, description: Authentication token., schema: { type: string } }
      responses: &done { 204: { description: Done } }
    post:
      security: [{ key: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
      responses: *done
  /books/{id}:
    delete:
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer, format: int64, minimum: 1 } }
        - { name: X-Reason, in: header, required: true, schema: { enum: [lost, sold] } }
      responses: { 204: { description: Done }, 400: { description: Refused } }
  /loans:
    post:
      security: [{ basic: [] }]
      requestBody:
        content:
          application/x-www-form-urlencoded: &loan
            schema:
              type: object
              required: [due]
              properties: { due: { type: string, format: date }, days: { type: integer, maximum: 30 } }
      responses: *done
    put:
      requestBody: { content: { multipart/form-data: *loan } }
      responses: *done
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    basic: { type: http, scheme: basic }
    key: { type: apiKey, in: header, name: X-Key }
  schemas:
    Book:
      type: object
      additionalProperties: false
      required: [isbn, copies]
      properties:
        isbn: { type: string, pattern: "^[0-9]{13}$" }
        note: { type: string, nullable: true, maxLength: 20 }
        copies: { type: array, minItems: 1, items: { type: integer, format: int64 } }
        cover:
          oneOf:
            - { type: object, required: [url], properties: { url: { type: string, format: uri } } }
            - { type: string, enum: [none] }
`;

const project = makeProject({
  "api.yaml": API,
  "other.yaml": API.replace("[lost, sold]", "[burnt]")
    .replace("{13}", "{10}")
    .replace(
      "basic: { type: http, scheme: basic }",
      "basic: { type: http, scheme: bearer }",
    ),
});
let tools;
beforeAll(async () => {
  ({ tools } = await importTo(project, { source: "api.yaml", all: true }));
});

it("sends only requests that Prism accepts", async () => {
  const calls = await callTools(project.path("api.yaml"), project.root, tools);
  expect(calls).toHaveLength(15);
  expect(calls.filter(({ problems }) => problems.length > 0)).toEqual([]);
});

it("is refused by the mock of another description", async () => {
  const calls = await callTools(
    project.path("other.yaml"),
    project.root,
    tools,
  );
  const refused = calls.filter(({ problems }) => problems.length > 0);
  expect([...new Set(refused.map(({ tool }) => tool))].sort()).toEqual([
    "library_delete_books_by_id",
    "library_post_books",
    "library_post_loans",
  ]);
});
