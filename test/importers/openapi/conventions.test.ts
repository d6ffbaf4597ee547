import { beforeAll, expect, it } from "vitest";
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

const ROWS = Array.from({ length: 7 }, (_row, id) => ({ id }));
const VERSIONED = "application/vnd.shop+json;version=2";
const data = listOf(object({ id: integer }));
const query = (name, schema, more) => param("query", name, schema, more);
const list = (parameters, fields = {}) => ({
  get: {
    parameters: [query("limit", integer), ...parameters],
    responses: { 200: json(object({ data, ...fields })) },
  },
});
const time = { description: "A Unix timestamp" };

const project = makeProject({
  "api.json": openApi(
    {
      "/token": list([query("offset")], {
        next_page: object({ offset: string }),
      }),
      "/opaque": list([query("offset")]),
      "/named": list([query("page")]),
      "/said": list([
        query("page", integer, { description: "Zero-based page index" }),
      ]),
      "/spring": list([query("page", integer)], {
        number: integer,
        totalElements: integer,
      }),
      "/one": list([query("page", { ...integer, default: 1 })]),
      "/silent": list([query("page", integer)]),
      "/needed": list([query("page", integer, { required: true })]),
      "/played": list([query("after", integer), query("before", integer)], {
        cursors: object({ after: string }),
      }),
      "/mixed": list([query("starting_after"), query("before", string, time)]),
      "/versioned": list([
        param(
          "header",
          "Accept",
          { ...string, default: VERSIONED },
          { required: true },
        ),
      ]),
      "/several": {
        get: {
          parameters: [query("offset", integer), query("limit", integer)],
          responses: {
            200: json(
              object({
                tracks: object({ items: data }),
                albums: object({ items: data }),
              }),
            ),
          },
        },
      },
      "/basic": { get: { security: [{ basic: [] }] } },
    },
    {
      components: {
        securitySchemes: { basic: { type: "http", scheme: "basic" } },
      },
    },
  ),
});
let tools;
beforeAll(async () => {
  tools = await loadTools(
    project,
    await importTo(project, { all: true, test: false }),
  );
});

const call = ({ url }, name, input, env = {}) =>
  tools[`shop_get_${name}`].run(input, { env: { SHOP_BASE_URL: url, ...env } });

async function walk(server, name) {
  const rows = [];
  let cursor;
  do {
    const { data: page } = await call(server, name, { cursor, limit: 3 });
    rows.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return rows;
}

it("follows an offset that is a token as a cursor", async () => {
  const server = await serve(({ query }) => [
    200,
    query.has("offset")
      ? { data: ROWS.slice(3), next_page: null }
      : { data: ROWS.slice(0, 3), next_page: { offset: "eyJ0" } },
  ]);
  expect(await walk(server, "token")).toEqual(ROWS);
  expect(server.requests.map(({ query }) => query.get("offset"))).toEqual([
    null,
    "eyJ0",
  ]);
});

it.each([
  ["said", 0, ["0", "1", "2", "3"]],
  ["spring", 0, ["0", "1", "2", "3"]],
  ["one", 1, ["1", "2", "3", "4"]],
  ["silent", 0, [null, "1", "2", "3"]],
  ["silent", 1, [null, "1", "2", "3", "4"]],
])(
  "gives each row of %s once, with pages from %i",
  async (name, first, asked) => {
    const server = await serve(({ query }) => {
      const start = (Number(query.get("page") ?? first) - first) * 3;
      return [200, { data: ROWS.slice(start, start + 3) }];
    });
    expect(await walk(server, name)).toEqual(ROWS);
    expect(server.requests.map(({ query }) => query.get("page"))).toEqual(
      asked,
    );
  },
);

it.each([
  ["opaque", { offset: "eyJ0" }],
  ["named", { page: "eyJ0" }],
  ["needed", { page: 0 }],
  ["played", { after: 1484811043508, before: 1484811043509 }],
  ["mixed", { before: "1484811043508" }],
])("leaves %s its input %j", async (name, input) => {
  const server = await serve(() => [200, { data: [] }]);
  await call(server, name, input);
  for (const [key, value] of Object.entries(input))
    expect(server.requests[0].query.get(key)).toBe(String(value));
});

it("keeps every list of a response that has several", async () => {
  const found = { albums: { items: ROWS } };
  const server = await serve(() => [200, found]);
  expect((await call(server, "several", {})).data).toEqual(found);
});

it("sends the Accept header that is declared", async () => {
  const server = await serve();
  await call(server, "versioned", {});
  expect(server.requests[0].headers.accept).toBe(VERSIONED);
});

it("names both settings when basic credentials are refused", async () => {
  const server = await serve(() => [401, ""]);
  const { message } = await call(server, "basic", {}, { SHOP_USERNAME: "me" });
  expect(message).toContain("check SHOP_USERNAME and SHOP_PASSWORD");
});
