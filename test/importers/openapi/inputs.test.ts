import { beforeAll, describe, expect, it } from "vitest";
import { check } from "../../../src/commands/check.js";
import { makeProject } from "../../support/project.js";
import {
  importTo,
  integer,
  json,
  listOf,
  loadTools,
  object,
  openApi,
  param,
  serve,
  string,
} from "../../support/import.js";

const TOKEN = "token-of-the-user";
const LONG = "725653563933458433";
const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";
const int64 = { type: "integer", format: "int64" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const get = (...parameters) => ({ get: { parameters } });
const named = (operationId, ...parameters) => ({
  get: { operationId, parameters },
});
const post = (schema, type = "application/json", more = {}) => ({
  post: { requestBody: { content: { [type]: { schema, ...more } } } },
});
const said = (description) => ({ description, required: true });
const AUTHENTICATION = said("Authentication token. Requires scope: `chat`");
const address = object({ id: string, city: string });

const API = openApi(
  {
    "/in-query": get(param("query", "token", string, AUTHENTICATION)),
    "/in-header": get(param("header", "token", string, AUTHENTICATION)),
    "/in-form": post(
      object({
        token: { ...string, description: "Authentication token." },
        text: string,
      }),
      FORM,
    ),
    "/others": get(
      param("query", "token", string, said("The token from the invitation")),
      param("query", "page_token", string, said("Token of the next page")),
      param("query", "key", string, said("The key of the project")),
    ),

    "/posts/{id}": {
      get: { parameters: [param("path", "id", int64)] },
      put: {
        parameters: [param("path", "id", int64)],
        requestBody: json(
          object({
            parent: int64,
            rows: listOf(object({ ids: listOf(int64), code: string })),
            count: integer,
          }),
        ),
      },
    },
    "/batches": post(listOf(int64)),

    "/payments": post(ref("Payment")),
    "/wallets": post(object({ all: listOf(ref("Payment")) })),
    "/pets": post(ref("Pet")),

    "/forms": post(object({ id: string, address, spread: address }), FORM, {
      encoding: {
        address: { contentType: "application/json" },
        spread: { style: "deepObject" },
      },
    }),
    "/notes": post(
      object({ title: string, tags: listOf(string), address }),
      MULTIPART,
    ),
    "/uploads": post(
      object({ title: string, file: { ...string, format: "binary" } }),
      MULTIPART,
    ),
    "/feed": {
      get: { "x-acme-streaming": true, responses: { 200: json({}) } },
    },
    "/still": { get: { "x-acme-streaming": false } },

    "/objects/{key+}": named("getObject", param("path", "key")),
    "/v2/{name}": named(
      "getBook",
      param("path", "name", {
        ...string,
        pattern: "^shelves/[^/]+/books/[^/]+$",
      }),
    ),
    "/v3/{name=shelves/*}": named("getShelf", param("path", "name")),
    "/plain/{name}": get(
      param("path", "name", { ...string, pattern: "^[\\w/]+$" }),
    ),

    "/search": named(
      "search",
      param("query", "ids", listOf(string), { required: true }),
      param("query", "where", listOf(address), { explode: false }),
    ),

    "/vague": post(object({ a: string }, ["b"])),
    "/strict": post(
      object({
        code: { ...string, maxLength: 3, example: "ABCDE" },
        day: { ...string, format: "date-time", example: "2024-01-31" },
        state: { ...string, enum: ["open"], default: "all" },
        size: { ...integer, minimum: 5, maximum: 1 },
        color: { enum: [], allOf: [{ ...string, enum: ["red"] }] },
        kept: { ...string, maxLength: 3, example: "ABC" },
      }),
    ),
    "/shown": post(object({ a: string, b: string }, ["a", "b"]), undefined, {
      examples: { one: { value: { a: "x", c: 1 } } },
    }),
  },
  {
    security: [{ bearer: [] }],
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: {
        Payment: {
          ...object({ kind: string }, ["kind"]),
          discriminator: {
            propertyName: "kind",
            mapping: { card: ref("Card").$ref, bank: "Bank" },
          },
        },
        Card: { allOf: [ref("Payment"), object({ last4: string }, ["last4"])] },
        Bank: { allOf: [ref("Payment"), object({ iban: string })] },
        Pet: {
          ...object({ type: string }),
          discriminator: { propertyName: "type" },
        },
        Cat: { allOf: [ref("Pet"), object({ lives: integer })] },
      },
    },
  },
);

const YAML = `
openapi: 3.0.3
info: { title: Post, version: 1.0 }
paths:
  /zones:
    get:
      parameters:
        - { name: zip, in: query, required: yes, schema: { type: string, enum: [01234, 1.10, 0x1F, 1e3, no] } }
        - { name: rate, in: query, required: off, schema: { type: number, enum: [1.10, 2] } }
  /broken:
    get:
      parameters:
        - { name: zip, in: query, required: maybe, schema: { type: string } }
`;

const project = makeProject({ "api.json": API, "post.yaml": YAML });
let shop;
let zones;
let tools;
beforeAll(async () => {
  shop = await importTo(project);
  zones = await importTo(project, { source: "post.yaml", all: true });
  tools = await loadTools(project, { tools: [...shop.tools, ...zones.tools] });
});

/** Calls the tool for a path, and returns its result and what the server got. */
async function call(name, input, reply = {}) {
  const { url, requests } = await serve(() => [
    200,
    reply,
    { "content-type": "application/json" },
  ]);
  const env = { SHOP_BASE_URL: url, POST_BASE_URL: url, SHOP_TOKEN: TOKEN };
  const result = await tools[name].run(input, { env });
  return { result, ...requests[0] };
}

const keysOf = (name) => Object.keys(tools[name].inputJsonSchema.properties);
const reasons = ({ skipped }) => skipped.map(({ reason }) => reason);

it("writes tools that compile, and pass check and their own tests", async () => {
  expect(await project.typecheck()).toBe("");
  expect(await project.vitest()).toMatchObject({
    success: true,
    numTodoTests: 0,
  });
  const { findings } = await check({ cwd: project.root });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
});

describe("a parameter that holds the caller's token", () => {
  it("is filled from the environment, wherever it goes", async () => {
    expect(
      ["shop_get_in_query", "shop_get_in_header", "shop_post_in_form"].map(
        keysOf,
      ),
    ).toEqual([[], [], ["text"]]);
    expect((await call("shop_get_in_query", {})).query.get("token")).toBe(
      TOKEN,
    );
    expect((await call("shop_get_in_header", {})).headers).toMatchObject({
      token: TOKEN,
      authorization: `Bearer ${TOKEN}`,
    });
    expect((await call("shop_post_in_form", { text: "hi" })).body).toBe(
      `text=hi&token=${TOKEN}`,
    );
  });

  it("is told from other tokens and keys", () => {
    expect(keysOf("shop_get_others")).toEqual(["token", "page_token", "key"]);
  });
});

describe("an integer too long for JavaScript", () => {
  it("goes from one tool's result into the next, digit for digit", async () => {
    const { result } = await call(
      "shop_get_posts_by_id",
      { id: 1 },
      `{"id":${LONG}}`,
    );
    const { id } = result.data;
    const { url, body } = await call("shop_update_posts_by_id", {
      id,
      parent: id,
      rows: [{ ids: [id, 2], code: id }],
    });
    expect([url, body]).toEqual([
      `/posts/${LONG}`,
      `{"parent":${LONG},"rows":[{"ids":[${LONG},2],"code":"${LONG}"}]}`,
    ]);
    expect((await call("shop_post_batches", { body: [id] })).body).toBe(
      `[${LONG}]`,
    );
  });

  it.each([Number(LONG), "12a", "1.5"])("is not sent as %j", async (id) => {
    const { result, url } = await call("shop_get_posts_by_id", { id });
    expect([result.ok, url]).toEqual([false, undefined]);
  });
});

describe("a discriminator", () => {
  it.each([
    ["shop_post_payments", { kind: "card", last4: "4242" }],
    ["shop_post_payments", { kind: "bank", iban: "DE02" }],
    ["shop_post_wallets", { all: [{ kind: "card", last4: "4242" }] }],
    ["shop_post_pets", { type: "Cat", lives: 9 }],
    ["shop_post_pets", { type: "Pet" }],
  ])("lets %s send %j", async (name, input) => {
    expect(JSON.parse((await call(name, input)).body)).toEqual(input);
  });

  it("tells the model which field goes with which value", () => {
    const { last4 } = tools.shop_post_payments.inputJsonSchema.properties;
    expect(last4.description).toBe(
      'Only if kind is "card", and then required.',
    );
  });
});

describe("a form", () => {
  const place = { id: "B", city: "Rome" };

  it("writes an object as its encoding says", async () => {
    const input = { id: "A", address: place, spread: place };
    const { body } = await call("shop_post_forms", input);
    expect([...new URLSearchParams(body)]).toEqual([
      ["id", "A"],
      ["address", JSON.stringify(place)],
      ["spread[id]", "B"],
      ["spread[city]", "Rome"],
    ]);
  });

  it("is sent as multipart if it has no file", async () => {
    const title = "Köln\r\n--agent-tool-boundary";
    const input = { title, tags: ["a", "b"], address: place };
    const { body, headers } = await call("shop_post_notes", input);
    expect([...(await new Response(body, { headers }).formData())]).toEqual([
      ["title", title],
      ["tags", "a"],
      ["tags", "b"],
      ["address", JSON.stringify(place)],
    ]);
  });
});

it("skips a file and a marked stream, with the reason", () => {
  expect(reasons(shop)).toEqual([
    'Its request body is multipart ("multipart/form-data").',
    'Its response is a stream (it is marked "x-acme-streaming").',
  ]);
});

describe("a path parameter", () => {
  it.each([
    ["shop_get_object", { key: "a/b c/d?" }, "/objects/a/b%20c/d%3F"],
    ["shop_get_book", { name: "shelves/1/books/2" }, "/v2/shelves/1/books/2"],
    ["shop_get_shelf", { name: "shelves/1" }, "/v3/shelves/1"],
    ["shop_get_plain_by_name", { name: "a/b" }, "/plain/a%2Fb"],
  ])("of %s sends %j as %s", async (name, input, url) => {
    expect((await call(name, input)).url).toBe(url);
  });

  it.each([
    ["shop_get_object", { key: "a/../../admin" }],
    ["shop_get_object", { key: "a/%2e%2e/b" }],
    ["shop_get_book", { name: "shelves/../books/.." }],
  ])("of %s refuses %j", async (name, input) => {
    const { result, url } = await call(name, input);
    expect([result.code, url]).toEqual(["invalid_input", undefined]);
  });
});

describe("a list in a query", () => {
  it("is JSON if commas would join objects", async () => {
    const where = [{ id: "1", city: "Rome" }, { id: "2" }];
    const { query } = await call("shop_search", { ids: ["a"], where });
    expect(JSON.parse(query.get("where"))).toEqual(where);
  });

  it("cannot be empty if it is required", async () => {
    const { result, url } = await call("shop_search", { ids: [] });
    expect([result.code, url]).toEqual(["invalid_input", undefined]);
  });
});

describe("unquoted YAML", () => {
  it("is read as it was typed", async () => {
    expect(tools.post_get_zones.inputJsonSchema).toMatchObject({
      required: ["zip"],
      properties: { zip: { enum: ["01234", "1.10", "0x1F", "1e3", "no"] } },
    });
    const { url } = await call("post_get_zones", { zip: "01234", rate: 1.1 });
    expect(url).toBe("/zones?zip=01234&rate=1.1");
  });

  it("is refused where a flag is neither true nor false", () => {
    expect(reasons(zones)).toEqual([
      'The "required" of "zip" is "maybe", where true or false is needed.',
    ]);
  });
});

describe("a description that contradicts itself", () => {
  it.each([
    ["shop_post_strict", { code: "ABCDE", day: "2024-01-31" }],
    ["shop_post_strict", { state: "all", size: 3, color: "red" }],
    ["shop_post_shown", { a: "x", c: 1 }],
  ])("lets %s send %j", async (name, input) => {
    expect(JSON.parse((await call(name, input)).body)).toEqual(input);
  });

  it("keeps the limits that its examples meet", async () => {
    const { result } = await call("shop_post_strict", { kept: "ABCD" });
    expect(result.code).toBe("invalid_input");
  });

  it("is reported", () => {
    for (const text of [
      `at "code": the description's own example "ABCDE" breaks its "maxLength"`,
      `at "state": the description's own default "all" is not among the choices`,
      `the description's own example lacks the required "b"`,
      `the description requires "b", but does not define it`,
    ])
      expect(shop.notes).toContain(text);
    expect(project.read("src/tools/shop-post-strict.ts")).toContain(
      'Its "minimum" is above its "maximum"',
    );
  });
});
