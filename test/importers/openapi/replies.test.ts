import { beforeAll, describe, expect, it } from "vitest";
import {
  importTo,
  json,
  loadTools,
  object,
  openApi,
  param,
  serve,
  string,
} from "../../support/import.js";
import { makeProject } from "../../support/project.js";

const KEY = "sk+live/AbC123456=";
const JSON_TYPE = { "content-type": "application/json" };

const project = makeProject({
  "api.json": openApi(
    {
      "/order": {
        get: { operationId: "getOrder" },
        post: {
          operationId: "createOrder",
          requestBody: json(object({ item: string })),
        },
      },
      "/exports": {
        post: {
          operationId: "createExport",
          responses: {
            202: {
              headers: {
                Location: {},
                "X-RateLimit-Limit": {},
                "Set-Cookie": {},
              },
            },
          },
        },
      },
      "/notes/{id}": {
        parameters: [param("path", "id", { type: "integer", format: "int64" })],
        get: { operationId: "getNote" },
        patch: {
          operationId: "updateNote",
          parameters: [param("header", "If-Match")],
          requestBody: json(
            object({ parent: { type: "integer", format: "int64" } }),
          ),
        },
      },
      "/posts": {
        get: {
          operationId: "findPost",
          parameters: [
            param("query", "ts", { type: "number" }),
            param("query", "after", { type: "integer" }),
            param("query", "client_secret"),
          ],
        },
        put: {
          operationId: "updatePost",
          requestBody: json(object({ ts: { type: "number" } })),
        },
      },
      "/file": {
        get: {
          operationId: "getFile",
          responses: { 200: { content: { "text/plain": {} } } },
        },
      },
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
  tools[`shop_${name}`].run(input, {
    env: { SHOP_BASE_URL: url, SHOP_API_KEY: KEY },
  });
const answered = async (answer, name = "get_order", input = {}) =>
  call(await serve(() => answer), name, input);

describe("a write that succeeded", () => {
  it.each([404, 429, 500, "drop"])(
    "is complete, though the GET after its 303 gives %s",
    async (status) => {
      const server = await serve(({ method }, _count, response) => {
        if (method === "POST") return [303, "", { location: "/orders/9" }];
        return status === "drop" ? void response.destroy() : [status, ""];
      });
      const { ok, data } = await call(server, "create_order");
      expect(ok).toBe(true);
      expect(data).toMatchObject({
        location: "/orders/9",
        notice: expect.stringContaining("completed; do not repeat it"),
      });
      expect(server.requests.map(({ method }) => method)).toEqual([
        "POST",
        "GET",
      ]);
      expect(server.requests[1].headers["content-type"]).toBeUndefined();
    },
  );

  it.each([{}, { location: "http://" }, { location: "shop://done" }])(
    "is complete with the 303 %j, which leads nowhere",
    async (headers) => {
      const { text } = await answered([303, "", headers], "create_order");
      expect(text).toContain("completed; do not repeat it");
    },
  );

  it("is complete when its body breaks off", async () => {
    const server = await serve((_request, _count, response) => {
      response.writeHead(201, { "content-length": 99 });
      response.write("{", () => response.socket.end());
    });
    expect((await call(server, "create_order")).text).toContain(
      "completed; do not repeat it",
    );
  });

  it("is not called done when it was only accepted", async () => {
    const { text } = await answered([202, ""], "create_order");
    expect(text).toBe('{"status":202}');
  });
});

describe("a 200", () => {
  it("is an error when it says so", async () => {
    const reply = { ok: false, error: "invalid_auth" };
    expect(await answered([200, reply], "create_order")).toMatchObject({
      ok: false,
      message: expect.stringContaining(JSON.stringify(reply)),
    });
  });

  it.each([
    { id: 7, success: false, error: "disk full" },
    { ok: false },
    { ok: true, errors: ["a warning"] },
  ])("with %j is data", async (data) => {
    expect(await answered([200, data])).toMatchObject({ ok: true, data });
  });

  it.each([
    ["text/plain; charset=Shift_JIS", Buffer.from("93fa967b", "hex"), "日本"],
    ['text/plain;charset="utf-16le"', Buffer.from("né", "utf16le"), "né"],
    ["text/plain; charset=koi8-r", Buffer.from("c4c1", "hex"), "да"],
    ["text/plain; charset=unheard-of", "né", "né"],
    ["text/plain", "1.10", "1.10"],
    ["text/plain", "null", "null"],
    ["text/csv", '"a"', '"a"'],
    ["text/html", '{"a":1}', { a: 1 }],
    ["application/json", "\uFEFF1.5", 1.5],
    ["application/hal+json", "[9007199254740993]", ["9007199254740993"]],
    ["application/json", "[9007199254740991]", [9007199254740991]],
    ["application/json", "-725653563933458433", "-725653563933458433"],
  ])("of %s reads %j", async (type, body, expected) => {
    const { data } = await answered([200, body, { "content-type": type }]);
    expect(data).toEqual(expected);
  });

  it("keeps a text file that looks like JSON as it is", async () => {
    const file = '{ "version": 1.10 }\n';
    const answer = [200, file, { "content-type": "text/plain" }];
    expect((await answered(answer, "get_file")).data).toBe(file);
  });
});

describe("a result", () => {
  it("holds the headers that are declared, beside the body", async () => {
    const headers = {
      location: `/jobs/1?key=${encodeURIComponent(KEY)}`,
      "x-ratelimit-limit": 60,
      "set-cookie": "a=b",
      etag: '"1"',
    };
    const { data } = await answered(
      [202, { state: "queued" }, headers],
      "create_export",
    );
    expect(data).toEqual({
      status: 202,
      location: "/jobs/1?key=[redacted]",
      body: { state: "queued" },
    });
  });

  it("gives the next tool its ETag and its long id, exactly", async () => {
    const id = "725653563933458433";
    const server = await serve(() => [200, `{"id":${id}}`, { etag: 'W/"7"' }]);
    const { text } = await call(server, "get_note", { id: 1 });
    const { etag, body } = JSON.parse(text);
    await call(server, "update_note", {
      id: body.id,
      parent: body.id,
      if_match: etag,
    });
    expect(server.requests[1]).toMatchObject({
      url: expect.stringContaining(`/notes/${id}?`),
      headers: { "if-match": 'W/"7"' },
      body: `{"parent":${id}}`,
    });
  });
});

describe("a rate limit", () => {
  const inAnHour = Date.now() + 3_600_000;
  const spent = { "x-ratelimit-remaining": "0" };
  it.each([
    [
      403,
      { ...spent, "x-ratelimit-reset": Math.floor(inAnHour / 1000) },
      /in 3[3-6]\d\d seconds/,
    ],
    [403, { ...spent, "x-ratelimit-reset": inAnHour }, /in 3[3-6]\d\d seconds/],
    [
      403,
      { ...spent, "x-ratelimit-reset": new Date(inAnHour).toISOString() },
      /in 3[3-6]\d\d seconds/,
    ],
    [403, { "ratelimit-remaining": 0, "ratelimit-reset": 90 }, /in 90 seconds/],
    [403, { ratelimit: '"day";r=0;t=70' }, /in 70 seconds/],
    [403, spent, /Try again later/],
    [429, { "x-rate-limit-reset": 80 }, /in 80 seconds/],
    [
      429,
      { ...spent, "x-ratelimit-reset": 80, "retry-after": 60 },
      /in 60 seconds/,
    ],
    [
      403,
      { "x-ratelimit-remaining": 9, "x-ratelimit-reset": 80 },
      /not permitted/,
    ],
  ])("is read from %i with %j", async (status, headers, advice) => {
    expect((await answered([status, "", headers])).message).toMatch(advice);
  });
});

describe("the key", () => {
  const base64 = (text) => Buffer.from(text).toString("base64");
  const SPELLINGS = [
    KEY,
    String.raw`sk\u002Blive\/AbC123456\u003d`,
    String.raw`\u0073k\\u002blive\\\/AbC123456=`,
    "sk%2blive/AbC123456%3D",
    "sk%252Blive%252FAbC123456%253D",
    "sk live/AbC123456=",
    "sk&#43;live&#x2F;AbC123456&equals;",
    base64(KEY),
  ];

  it.each(SPELLINGS)("is taken out of a reply, as %s", async (echo) => {
    const body = `{"echo":"${echo}"}`;
    const { data } = await answered([200, body, JSON_TYPE]);
    const { message } = await answered([400, body, JSON_TYPE]);
    expect(data).toEqual({ echo: "[redacted]" });
    expect(message).toContain('{"echo":"[redacted]"}');
  });

  it.each(["", "?", "a=", "key"])(
    "is taken out of base64 after %j",
    async (start) => {
      const { text } = await answered([200, base64(`${start}${KEY}&more`)]);
      expect(text).toMatch(/^.{0,4}\[redacted\].{0,11}$/);
    },
  );

  it.each([
    `/login?next=${encodeURIComponent(`/order?key=${encodeURIComponent(KEY)}`)}`,
    `/login?state=${encodeURIComponent(base64(`/order?key=${KEY}`))}`,
    `/${encodeURIComponent(KEY)}/order`,
  ])("does not reach another origin in %s", async (path) => {
    const other = await serve();
    const result = await answered([302, "", { location: other.url + path }]);
    expect([result.code, other.requests]).toEqual(["http_302", []]);
  });

  it("is sent again after a redirect at home, and leaves a signed URL alone", async () => {
    const signed = "/blob?key=theirs&sig=a%20b~";
    const other = await serve(() => [401, ""]);
    const home = await serve((_request, count) => [
      302,
      "",
      { location: count === 1 ? "/moved" : other.url + signed },
    ]);
    const { message } = await call(home, "get_order");
    expect(home.requests[1].query.get("key")).toBe(KEY);
    expect(other.requests[0].url).toBe(signed);
    expect(message).toContain("another origin, which is sent no credentials");
  });
});

describe("a number that names something", () => {
  const [ts, after] = ["1405894322.002760", "725653563933458433"];

  it("is sent as it was given", async () => {
    const server = await serve();
    await call(server, "find_post", { ts, after });
    await call(server, "update_post", { ts });
    expect(Object.fromEntries(server.requests[0].query)).toMatchObject({
      ts,
      after,
    });
    expect(server.requests[1].body).toBe(`{"ts":${ts}}`);
  });
});

it("asks the model for no client secret", () => {
  expect(Object.keys(tools.shop_find_post.inputJsonSchema.properties)).toEqual([
    "ts",
    "after",
  ]);
});

it.each([
  ["Bot MTIz.abcdefg.hijk", "MTIz.abcdefg.hijk"],
  ["Token token=abcdefghijk", "abcdefghijk"],
  ["abcdefghijk", Buffer.from("abcdefghijk").toString("hex")],
])(
  "keeps the secret in %s from the model and from another origin",
  async (SHOP_API_KEY, echo) => {
    const other = await serve();
    const server = await serve((_request, count) =>
      count === 1
        ? [302, "", { location: `${other.url}/?t=${echo}` }]
        : [401, `bad ${echo}`],
    );
    const run = () =>
      tools.shop_get_order.run(
        {},
        { env: { SHOP_BASE_URL: server.url, SHOP_API_KEY } },
      );
    expect((await run()).ok).toBe(false);
    expect(other.requests).toEqual([]);
    expect((await run()).message).toContain("bad [redacted]");
  },
);

it.each([
  [[202, {}, JSON_TYPE], { data: { status: 202, body: {} } }],
  [[200, { success: false, message: "denied" }], { code: "api_error" }],
  [
    [200, "<html>Sign in</html>"],
    { data: { notice: expect.stringContaining("web page") } },
  ],
  [
    [403, "You hit a secondary rate limit."],
    { message: expect.stringContaining("Try again later") },
  ],
])("tells the model what %j means", async (answer, expected) => {
  expect(await answered(answer)).toMatchObject(expected);
});
