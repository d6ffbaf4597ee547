import { beforeAll, describe, expect, it } from "vitest";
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
import { makeProject } from "../../support/project.js";

const KEY = "sk+live/AbC123456=";
const ROWS = Array.from({ length: 30 }, (_row, id) => ({ id }));
const query = (name, schema) => param("query", name, schema);
const list = (parameters, fields = {}, headers = {}) => ({
  get: {
    parameters: [query("limit", integer), ...parameters],
    responses: {
      200: {
        headers,
        ...json(object({ data: listOf(object({ id: integer })), ...fields })),
      },
    },
  },
});
const page = query("page", { ...integer, default: 1 });
const has_more = { type: "boolean" };
const Link = { schema: string };

const project = makeProject({
  "api.json": openApi(
    {
      "/offset": list([query("offset", integer)]),
      "/counted": list([query("offset", integer)], { total: integer }),
      "/pointed": list([query("offset", integer)], { next: string }),
      "/page": list([page]),
      "/totalled": list([page], { total: integer }),
      "/last": list([query("starting_after")]),
      "/cursor": list([query("cursor")], {
        cursor: string,
        next_cursor: string,
        has_more,
      }),
      "/linked": list([page, query("state")], {}, { Link }),
      "/both": list([query("before"), query("after")], { has_more }),
      "/twins": list([query("before_id"), query("after_id")], {
        next_cursor: string,
      }),
      "/rivals": list([page, query("cursor")]),
      "/newer": list([query("after")]),
      "/ranged": list([query("before"), query("after")], {}, { Link }),
    },
    {
      security: [{ key: [] }],
      components: {
        securitySchemes: { key: { type: "apiKey", in: "query", name: "key" } },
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

const call = ({ url }, name, input = {}) =>
  tools[`shop_get_${name}`].run(input, {
    env: { SHOP_BASE_URL: url, SHOP_API_KEY: KEY },
  });
const answered = async (name, ...answer) =>
  call(await serve(() => [200, ...answer]), name);

async function walk(server, name, input = {}) {
  const pages = [];
  for (let from = {}; from && pages.length < 9;) {
    const { data } = await call(server, name, { ...input, ...from });
    pages.push(data);
    const { next_offset: offset, next_cursor: cursor } = data;
    from = data.has_more && (cursor ? { cursor } : { offset });
  }
  return pages;
}
const rowsOf = (pages) => pages.flatMap(({ items }) => items);

describe("a reply with no rows", () => {
  it.each([
    { ok: false, error: "invalid_auth" },
    { ok: false, data: [] },
    { error_message: "denied", data: [] },
    { message: "log in first", data: null },
    { status: "down" },
    { result: { rows: [{ id: 1 }] }, total: 0 },
    { total: 4 },
    "Service closed",
  ])("is an error that quotes %j", async (reply) => {
    for (const name of ["counted", "page", "cursor", "last", "linked"]) {
      const { ok, message } = await answered(name, reply);
      expect(ok).toBe(false);
      expect(message).toContain(
        typeof reply === "string" ? reply : JSON.stringify(reply),
      );
    }
  });

  it.each([
    {},
    { data: null },
    { total: 0, kind: "orders" },
    { data: [], status: "OVER_QUOTA" },
  ])("is an empty page that quotes %j", async (reply) => {
    expect((await answered("counted", reply)).data).toMatchObject({
      items: [],
      has_more: false,
      notice: expect.stringContaining(JSON.stringify(reply)),
    });
  });

  it("is no results when the list is empty", async () => {
    const { text } = await answered("offset", { ok: true, data: [] });
    expect(text).toContain("No results");
  });
});

describe("the end of a list", () => {
  const capped = ({ query }) => {
    const number = (name, usual) => Number(query.get(name) ?? usual);
    const start =
      number("offset", 0) +
      (number("page", 1) - 1) * 12 +
      (number("starting_after", -1) + 1);
    const next = start + 12 < 30 ? "/more" : null;
    return [200, { data: ROWS.slice(start, start + 12), total: 30, next }];
  };

  it.each([
    ["offset", [12, 12, 6, 0]],
    ["page", [12, 12, 6, 0]],
    ["last", [12, 12, 6, 0]],
    ["counted", [12, 12, 6]],
    ["pointed", [12, 12, 6]],
    ["totalled", [12, 12, 6]],
  ])(
    "is reached by %s under a server's cap, in pages of %j",
    async (name, counts) => {
      const pages = await walk(await serve(capped), name);
      expect(rowsOf(pages)).toEqual(ROWS);
      expect(pages.map(({ count }) => count)).toEqual(counts);
      expect(/does not say/.test(pages[0].notice)).toBe(counts.includes(0));
    },
  );

  it("is reached when the server sends its last page for ever", async () => {
    const pages = await walk(
      await serve(() => [200, { data: ROWS.slice(0, 3) }]),
      "page",
    );
    expect(pages.map(({ count }) => count)).toEqual([3, 0]);
  });

  it("is not claimed when the API has more but gives no cursor", async () => {
    const { data } = await answered("cursor", {
      data: [{ id: 1 }],
      has_more: true,
    });
    expect(data).toMatchObject({
      next_cursor: null,
      notice: expect.stringContaining("no way"),
    });
  });

  it.each(["b2", "/cursor?cursor=b2"])(
    "is not a next cursor of %s",
    async (next_cursor) => {
      const { data } = await answered("cursor", { cursor: null, next_cursor });
      expect(data).toMatchObject({ has_more: true, next_cursor: "b2" });
    },
  );
});

it.each([
  ["both", "limit before after"],
  ["twins", "limit before_id after_id"],
  ["newer", "limit after"],
  ["ranged", "before after cursor limit"],
])("guesses no direction for %s", (name, inputs) => {
  const { properties } = tools[`shop_get_${name}`].inputJsonSchema;
  expect(Object.keys(properties).sort()).toEqual(inputs.split(" ").sort());
});

describe("a next link", () => {
  const linking = (target) =>
    serve(({ url, headers }) =>
      url.startsWith("/linked?state")
        ? [
            200,
            { data: ROWS.slice(0, 2) },
            { link: `<${target.replace("HOST", headers.host)}>; rel="next"` },
          ]
        : [200, { data: ROWS.slice(2, 4) }],
    );
  const key = `key=${encodeURIComponent(KEY)}`;

  it.each([
    ["http://HOST/shops/7/linked?page=2", `/shops/7/linked?page=2&${key}`],
    ["/pages/2", `/pages/2?${key}`],
    [`more?${key}&token=a%20b`, `/more?token=a%20b&${key}`],
    [
      `?page_info=x&access_token=${encodeURIComponent(KEY)}`,
      `/linked?page_info=x&${key}`,
    ],
  ])("to %s is followed as it is", async (target, sent) => {
    const server = await linking(target);
    const pages = await walk(server, "linked", { state: "open" });
    expect(rowsOf(pages)).toEqual(ROWS.slice(0, 4));
    expect(server.requests[1].url).toBe(sent);
    expect(JSON.stringify(pages)).not.toContain("AbC123456");
  });

  it("cannot be bent to another path", async () => {
    const server = await linking("/pages/2");
    const { data } = await call(server, "linked", { state: "open" });
    for (const cursor of [
      data.next_cursor.replace("pages", "admin"),
      "/admin?a=1",
    ])
      expect((await call(server, "linked", { cursor })).code).toBe(
        "invalid_input",
      );
    expect(server.requests).toHaveLength(1);
  });

  it("to another origin is reported, not followed", async () => {
    const other = await serve();
    const server = await linking(`${other.url}/pages?page=2`);
    expect(
      (await call(server, "linked", { state: "open" })).data,
    ).toMatchObject({
      next_cursor: null,
      notice: expect.stringContaining("no way"),
    });
    expect(other.requests).toEqual([]);
  });
});

describe("what a reply says beside its list", () => {
  const data = ROWS.slice(0, 2);

  it.each([
    ["counted", { data, total: 2, state: "failure" }, '{"state":"failure"}'],
    ["offset", { data, errors: ["shard failed"] }, "shard failed"],
    [
      "counted",
      { data: [], total: 0, incomplete: true },
      '{"incomplete":true}',
    ],
    [
      "counted",
      {
        data: [{ a: "a".repeat(6000) }, { a: "a".repeat(6000) }],
        total: 2,
        state: "x",
      },
      '"state"',
    ],
  ])("reaches the model from %s (%#)", async (name, reply, words) => {
    expect(JSON.parse((await answered(name, reply)).text).notice).toContain(
      words,
    );
  });

  it("is left out where it is only about paging", async () => {
    const reply = {
      ok: true,
      data,
      total: 2,
      meta: { per_page: 20, page: 1 },
      partial: false,
    };
    expect((await answered("counted", reply)).data.notice).toBeUndefined();
  });
});

it.each([
  [200, "", false],
  [202, {}, false],
  [204, "", true],
])("takes a %i with %j for an empty list: %s", async (status, body, ok) => {
  expect(await call(await serve(() => [status, body]), "offset")).toMatchObject(
    { ok },
  );
});

it("leaves a page number beside a cursor as ordinary inputs", () => {
  const { properties } = tools.shop_get_rivals.inputJsonSchema;
  expect(Object.keys(properties)).toEqual(["limit", "page", "cursor"]);
});
