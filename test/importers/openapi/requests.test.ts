import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { check } from "../../../src/commands/check.js";
import { CLI, cleanEnv, makeProject } from "../../support/project.js";
import { SHOP, SWAGGER } from "../../support/shop-api.js";
import {
  AWKWARD,
  importTo,
  lint,
  loadTools,
  serve,
} from "../../support/import.js";

const TOKEN = "token-of-the-user";
const KEY = "key/of+the=user";
const SECRETS = {
  SHOP_TOKEN: TOKEN,
  SHOP_IN_QUERY: KEY,
  SHOP_IN_HEADER: KEY,
  LEGACY_API_KEY: KEY,
};

const project = makeProject({ "api.json": SHOP, "legacy.yaml": SWAGGER });
let shop;
let legacy;
let tools;
beforeAll(async () => {
  shop = await importTo(project);
  legacy = await importTo(project, { source: "legacy.yaml", all: true });
  tools = await loadTools(project, { tools: [...shop.tools, ...legacy.tools] });
});

function call(server, name, input = {}, { env = SECRETS, ...options } = {}) {
  const bases = {
    SHOP_BASE_URL: `${server.url}/v1/`,
    LEGACY_BASE_URL: server.url,
  };
  return tools[name].run(input, { env: { ...bases, ...env }, ...options });
}

/** The one request that a call sends. */
async function sent(name, input, options) {
  const server = await serve();
  expect(await call(server, name, input, options)).toMatchObject({ ok: true });
  expect(server.requests).toHaveLength(1);
  return server.requests[0];
}

describe("what is generated", () => {
  it("compiles, lints clean and passes its own tests", async () => {
    expect(await project.typecheck()).toBe("");
    const report = await project.vitest();
    expect(report).toMatchObject({ success: true, numTodoTests: 0 });
    const titles = report.testResults.flatMap((file) =>
      file.assertionResults.map(({ title }) => title),
    );
    expect(titles.filter((title) => title.startsWith("sends "))).toHaveLength(
      Object.keys(tools).length,
    );
    expect(project.read("src/tools/shop-update-order.test.ts")).toMatch(
      /code: "[A-Z]{3}-\d{4}"[^]*site: "https/,
    );
    expect(await lint(project)).toEqual([]);
  });

  it("has no error under check", async () => {
    const { findings } = await check({ cwd: project.root });
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  });

  it("skips what it cannot serve, with the reason", () => {
    expect(
      [...shop.skipped, ...legacy.skipped].map(
        ({ name, reason }) => `${name}: ${reason}`,
      ),
    ).toEqual([
      'shop_upload_file: Its request body is multipart ("multipart/form-data").',
      'shop_get_logo: Its response is binary ("image/png").',
      'shop_get_events: Its response is a stream ("text/event-stream").',
      'legacy_upload_photo: Its request body is multipart ("multipart/form-data").',
    ]);
  });

  it("keeps text as text", () => {
    expect(tools.shop_get_order.description).toBe(AWKWARD);
  });

  it("says where it cut a cycle, and keeps a shared schema whole", () => {
    expect(shop.notes).toContain(
      'at "children[]": the cycle through "Category" is cut',
    );
    expect(shop.notes).toContain(
      'at "owner.categories[]": the cycle through "Category" is cut',
    );
    const { price, cost } =
      tools.shop_create_category.inputJsonSchema.properties;
    expect([price.required, cost.required]).toEqual(
      Array(2).fill(["cents", "currency"]),
    );
  });

  it("advertises only what providers take, and still checks the rest", () => {
    const { inputJsonSchema, inputSchema } = tools.shop_update_order;
    expect(inputJsonSchema.properties).toMatchObject({
      rows: { items: {} },
      serial: { anyOf: [{ type: "integer" }, { type: "string" }] },
    });
    expect(shop.notes).toContain('at "rows": the list does not say');
    expect(inputJsonSchema.properties.code).toEqual({ type: "string" });
    expect(inputSchema.safeParse({ id: "1", code: "tmp-a" }).success).toBe(
      false,
    );
    expect(tools.shop_create_payment.inputJsonSchema).toMatchObject({
      type: "object",
      required: ["body"],
    });
  });

  it("offers the model no credential, host or read-only field", () => {
    expect(tools.shop_get_keyed.inputJsonSchema.properties).toEqual({});
    expect(
      Object.keys(tools.shop_update_order.inputJsonSchema.properties).join(),
    ).not.toMatch(/host|created/i);
  });
});

describe("the request", () => {
  it("carries each value under its wire name, in its style", async () => {
    const list = ["a,1", "b"];
    const point = { x: 1, y: 2 };
    const { url, headers } = await sent("shop_get_styles", {
      ...{
        label: list,
        matrix: point,
        list,
        page_size: "1",
        top: "2",
        created_lt: "3",
        created_gt: "4",
      },
      ...{
        many: list,
        comma: list,
        space: list,
        pipe: list,
        spread: point,
        deep: point,
        where: point,
        x_ids: [1, 2],
      },
    });
    expect(url.split(/[?&]/)).toEqual([
      "/v1/styles/.a%2C1.b/;matrix=x,1,y,2/a%2C1,b",
      ...["page%5Bsize%5D=1", "%24top=2", "created%3C=3", "created%3E=4"],
      ...[
        "many=a%2C1",
        "many=b",
        "comma=a%2C1,b",
        "space=a%2C1%20b",
        "pipe=a%2C1%7Cb",
      ],
      ...[
        "x=1",
        "y=2",
        "deep%5Bx%5D=1",
        "deep%5By%5D=2",
        "where=%7B%22x%22%3A1%2C%22y%22%3A2%7D",
      ],
    ]);
    expect(headers["x-ids"]).toBe("1,2");
  });

  it("loses no input whose name collides", async () => {
    const input = {
      id: "a b/c?",
      query_id: 2,
      body_id: "3",
      body: "4",
      note: null,
      constructor_value: "5",
      if_match: "6",
      theme: "7",
    };
    const { method, url, headers, body } = await sent(
      "shop_update_order",
      input,
    );
    expect(`${method} ${url}`).toBe("PATCH /v1/orders/a%20b%2Fc%3F?id=2");
    expect(JSON.parse(body)).toEqual({
      id: "3",
      body: "4",
      note: null,
      constructor: "5",
    });
    expect(headers).toMatchObject({
      "if-match": "6",
      cookie: "theme=7",
      "content-type": "application/json",
      authorization: `Bearer ${TOKEN}`,
    });
  });

  it.each([
    ["shop_update_order", { id: "1" }, "{}"],
    ["shop_add_tags", { body: ["a"] }, '["a"]'],
    ["shop_create_payment", { body: { iban: "x" } }, '{"iban":"x"}'],
    ["legacy_add_pet", { age: null }, '{"age":null}'],
    ["legacy_rename_pet", { name: "a&b" }, "name=a%26b"],
  ])(
    "of %s has just the body that was asked for",
    async (name, input, body) => {
      expect((await sent(name, input)).body).toBe(body);
    },
  );

  it("follows Swagger's collection formats and bounds", async () => {
    const list = ["a", "b"];
    const { url, headers } = await sent("legacy_get_pets", {
      tags: list,
      tabs: list,
      each: list,
    });
    expect([url, headers["x-key"]]).toEqual([
      "/pets?tags=a,b&tabs=a%09b&each=a&each=b",
      KEY,
    ]);
    expect(tools.legacy_add_pet.inputSchema.safeParse({ age: 0 }).success).toBe(
      false,
    );
    expect(project.read("src/tools/legacy-get-pets.ts")).toContain(
      '"https://legacy.invalid/api"',
    );
  });

  it("sends a form with basic credentials", async () => {
    const env = { SHOP_USERNAME: "zoë", SHOP_PASSWORD: "pw" };
    const { headers, body } = await sent(
      "shop_create_session",
      { user_name: "a", scopes: ["r", "w"] },
      { env },
    );
    expect(body).toBe("user%20name=a&scopes=r&scopes=w");
    expect(headers.authorization).toBe(
      `Basic ${Buffer.from("zoë:pw").toString("base64")}`,
    );
  });

  it.each(["..", ".", "", "../admin", "a/../..", "..\\x", "%2e%2e", "..;"])(
    "is not sent for the id %j",
    async (id) => {
      const server = await serve();
      expect(await call(server, "shop_get_order", { id })).toMatchObject({
        ok: false,
        code: "invalid_input",
      });
      expect(server.requests).toEqual([]);
    },
  );

  it.each(["//other.invalid/", "@other.invalid", "#x", "a..b"])(
    "keeps the id %j in its segment",
    async (id) => {
      expect((await sent("shop_get_order", { id })).url).toBe(
        `/v1/orders/${encodeURIComponent(id)}`,
      );
    },
  );

  it("is not sent with a line break in a header, or with no credentials", async () => {
    const server = await serve();
    expect(
      await call(server, "shop_update_order", {
        id: "1",
        if_match: "a\r\nb: c",
      }),
    ).toMatchObject({ code: "invalid_input" });
    const broken = await call(
      server,
      "shop_get_order",
      { id: "1" },
      { env: { SHOP_TOKEN: `${TOKEN}\nx` } },
    );
    expect(broken.message).toMatch(/^The Authorization header cannot hold/);
    const { message } = await call(
      server,
      "shop_get_keyed",
      {},
      { env: { SHOP_IN_QUERY: KEY } },
    );
    expect(message).toContain(
      "Not set: SHOP_IN_QUERY and SHOP_IN_HEADER, or SHOP_USERNAME.",
    );
    expect(server.requests).toEqual([]);
  });
});

describe("the response", () => {
  it.each([
    [400, "Correct the arguments"],
    [401, "check SHOP_TOKEN"],
    [404, "Check the ids"],
    [429, "Try again in 60 seconds"],
    [500, "may have taken effect"],
  ])(
    "%i tells the model what to do, and a write is not repeated",
    async (status, advice) => {
      const server = await serve(() => [
        status,
        { error: `bad ${TOKEN}` },
        status === 429 ? { "retry-after": "60" } : {},
      ]);
      const { code, message } = await call(server, "shop_add_tags", {
        body: [],
      });
      expect([code, server.requests.length]).toEqual([`http_${status}`, 1]);
      expect(message).toContain(advice);
      expect(message).toContain('{"error":"bad [redacted]"}');
    },
  );

  it("is asked for again by a read, a bounded number of times", async () => {
    const busy = [503, "", { "retry-after": "0" }];
    const recovers = await serve((_request, count) =>
      count < 3 ? busy : [200, { id: 1 }],
    );
    expect(await call(recovers, "shop_get_order", { id: "1" })).toMatchObject({
      data: { id: 1 },
    });
    const stuck = await serve(() => busy);
    expect(await call(stuck, "shop_get_order", { id: "1" })).toMatchObject({
      code: "http_503",
    });
    const slow = await serve(() => [
      429,
      "",
      { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() },
    ]);
    expect(await call(slow, "shop_get_order", { id: "1" })).toMatchObject({
      code: "http_429",
    });
    expect([stuck.requests.length, slow.requests.length]).toEqual([3, 1]);
  });

  it("waits as long as Retry-After says, unless the call is aborted", async () => {
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    const server = await serve(() => [429, "", { "retry-after": "7" }]);
    const controller = new AbortController();
    const running = call(
      server,
      "shop_get_order",
      { id: "1" },
      { signal: controller.signal },
    );
    await vi.waitFor(
      () => expect(timers).toHaveBeenCalledWith(expect.anything(), 7000),
      30_000,
    );
    controller.abort(new Error("stop"));
    await expect(running).rejects.toThrow("stop");
  });

  it("is given up on at the timeout, and a dropped write is reported", async () => {
    const hangs = await serve(() => undefined);
    const env = { ...SECRETS, SHOP_BASE_URL: hangs.url };
    expect(
      await tools.shop_get_order
        .with({ timeoutMs: 50 })
        .run({ id: "1" }, { env }),
    ).toMatchObject({ code: "timeout" });
    const drops = await serve(
      (_request, _count, response) => void response.destroy(),
    );
    const { code, message } = await call(drops, "shop_add_tags", { body: [] });
    expect([code, drops.requests.length]).toEqual(["network_error", 1]);
    expect(message).toContain("may have taken effect");
  });

  it.each([
    [
      [200, '{"id":12345678901234567890,"n":1.5,"s":"12345678901234567890"}'],
      '{"id":"12345678901234567890","n":1.5,"s":"12345678901234567890"}',
    ],
    [[200, `key=${encodeURIComponent(KEY)}`], "key=[redacted]"],
    [[204, ""], "Done."],
    [
      [201, "", { location: "/orders/9" }],
      '{"status":201,"location":"/orders/9"}',
    ],
  ])("%j reaches the model as %s", async (answer, text) => {
    expect(
      await call(await serve(() => answer), "shop_get_keyed"),
    ).toMatchObject({ text });
  });

  it("may redirect, but credentials stay with their origin", async () => {
    const other = await serve(() => [200, "there"]);
    const home = await serve(({ url }, count) => [
      302,
      "",
      {
        location: count === 1 ? `/moved?${url.split("?")[1]}` : other.url + url,
      },
    ]);
    expect(await call(home, "shop_get_keyed")).toMatchObject({ text: "there" });
    expect(home.requests[1].headers["x-key"]).toBe(KEY);
    expect(other.requests[0].url).toBe("/moved");
    expect(JSON.stringify(other.requests[0].headers)).not.toContain(KEY);
  });

  it("cannot send a write to another origin, or round in circles", async () => {
    const other = await serve();
    const away = await serve(() => [307, "", { location: other.url }]);
    expect(await call(away, "shop_add_tags", { body: [] })).toMatchObject({
      code: "http_307",
    });
    expect(other.requests).toEqual([]);
    const loop = await serve(() => [302, "", { location: "/again" }]);
    expect(await call(loop, "shop_get_keyed")).toMatchObject({
      code: "http_302",
    });
  });
});

describe("paging", () => {
  const ROWS = Array.from({ length: 63 }, (_row, index) => ({
    id: String(index),
    text: '"\n'.repeat(200),
  }));
  const pageOf = ({ url, query }, cap) => {
    const number = (name, usual = 0) => Number(query.get(name) ?? usual);
    const size = Math.min(cap, number("limit", number("per_page")));
    const start =
      number("offset") +
      number("cursor") +
      number("from") +
      number("starting_after", -1) +
      1 +
      (number("page", 1) - 1) * size;
    const rows = ROWS.slice(start, start + size);
    const next = start + size < ROWS.length ? start + size : undefined;
    const link = `<https://other.invalid/by-link?from=${next}&limit=${size}&key=${encodeURIComponent(KEY)}>; rel="next"`;
    const bodies = {
      offset: { total: ROWS.length, data: rows },
      cursor: { results: rows, meta: { next_cursor: next && String(next) } },
      id: { data: rows, has_more: next !== undefined },
    };
    return [
      200,
      bodies[/by-(\w+)/.exec(url)[1]] ?? rows,
      next && url.includes("by-link") ? { link } : {},
    ];
  };
  const walks = ["offset", "page", "cursor", "id", "link"].flatMap((kind) => [
    [kind, [50], 100],
    [kind, [30, 3, 17], 100],
    [kind, [50], 25],
  ]);

  it.each(walks)(
    "by %s gives each row once, with limits %j and a server's cap of %i",
    async (kind, limits, cap) => {
      const server = await serve((request) => pageOf(request, cap));
      const ids = [];
      let position = {};
      for (let turn = 0; position; turn++) {
        const { text } = await call(server, `shop_list_by_${kind}`, {
          ...position,
          limit: limits[turn % limits.length],
        });
        expect(text.length).toBeLessThanOrEqual(10_000);
        expect(text).not.toMatch(/key=|invalid/);
        const page = JSON.parse(text);
        ids.push(...page.items.map(({ id }) => id));
        position =
          page.has_more &&
          (kind === "offset"
            ? { offset: page.next_offset }
            : { cursor: page.next_cursor });
      }
      expect(ids).toEqual(ROWS.map(({ id }) => id));
    },
  );

  it("keeps to the API's page size, and refuses a made-up cursor", async () => {
    expect(
      tools.shop_list_by_offset.inputJsonSchema.properties.limit,
    ).toMatchObject({ maximum: 50, default: 20 });
    const server = await serve();
    for (const name of ["shop_list_by_page", "shop_list_by_link"])
      expect(
        await call(server, name, { cursor: "https://other.invalid/?a=1" }),
      ).toMatchObject({ code: "invalid_input" });
    expect(server.requests).toEqual([]);
  });

  it("does not take a link's cursor for an id", async () => {
    const server = await serve(() => [
      200,
      [{ id: "1" }],
      { link: '</v1/alerts?after=opaque>; rel="next"' },
    ]);
    expect((await call(server, "shop_list_alerts")).data.next_cursor).toBe(
      "after=opaque",
    );
  });

  it("does not take another shape for an empty list", async () => {
    const server = await serve(() => [200, { rows: ROWS }]);
    expect(await call(server, "shop_list_by_offset")).toMatchObject({
      code: "invalid_output",
    });
  });
});

it("works end to end, through a real MCP client", async () => {
  const api = await serve(({ url }) =>
    url.includes("by-offset")
      ? [200, { total: 1, data: [{ id: "7" }] }]
      : [404, "no order 9"],
  );
  const client = new Client({ name: "test", version: "1" });
  const env = cleanEnv({ ...SECRETS, SHOP_BASE_URL: api.url });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "serve"],
      cwd: project.root,
      env,
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());

  const listed = await client.listTools();
  expect(listed.tools.map(({ name }) => name).sort()).toEqual(
    Object.keys(tools).sort(),
  );
  expect(
    await client.callTool({ name: "shop_list_by_offset", arguments: {} }),
  ).toMatchObject({
    structuredContent: { items: [{ id: "7" }], has_more: false },
  });
  expect(
    await client.callTool({ name: "shop_get_order", arguments: { id: "9" } }),
  ).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("no order 9") }],
  });
  expect(api.requests.map(({ url }) => url)).toEqual([
    "/by-offset?offset=0&limit=20",
    "/orders/9",
  ]);
});
