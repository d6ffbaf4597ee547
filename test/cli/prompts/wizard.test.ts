import { expect, it } from "vitest";
import { SERVER } from "../../support/add.js";
import { ownHelper, USUAL } from "../../support/own-tools.js";
import { CLI, makeFolder, makeProject, run } from "../../support/project.js";
import { KEY, openTerminal } from "../../support/terminal.js";

const { down, enter, clear } = KEY;
const server = (files = {}) =>
  makeProject({ "src/server.ts": SERVER, ...files });

const SHORTEST = [
  ["Service", "stock"],
  ["Action", "get"],
  ["Resource", "price"],
  ["Describe stock_get_price", `The "last" price, in $ or €; it's live!`],
  ["Parameter 1", "symbol"],
  ["Type of symbol"],
  ["Describe symbol", "Ticker symbol"],
  ["Example value", "AAPL"],
  ["Parameter 2"],
  ['Safety (inferred: "get" only reads)'],
  ["Write it how?", down],
  ["Anything else?"],
  ["Write these changes?"],
];

async function play(terminal, steps) {
  for (const [question, keys] of steps) await terminal.answer(question, keys);
}

/** Runs the command that the wizard printed, in a twin of the project. */
async function replay(terminal, twin) {
  const command = /^npx create-agent-tool(.*\\\n)*.*/m.exec(terminal.text())[0];
  const result = await run(
    "sh",
    ["-c", command.replace("npx create-agent-tool", `node "${CLI}"`)],
    { cwd: twin.root },
  );
  expect(result).toMatchObject({ status: 0 });
  return twin.snapshot();
}

it("adds a read-only tool, previews it and shows the same as a command", async () => {
  const project = server();
  const terminal = openTerminal(project.root);
  await play(terminal, SHORTEST);
  await terminal.asks("Run npm install");
  terminal.type("n");
  expect(await terminal.exited).toBe(0);

  expect(terminal.text()).toContain("│  update  src/server.ts");
  expect(terminal.text()).not.toContain("Framework");
  expect(terminal.text()).toMatch(
    /\nStockGetPriceTool: read_only=true {2}destructive=false {2}concurrency_safe=true {2}max_result=10K$/,
  );
  expect(project.read("src/tools/stock-get-price.ts")).toContain(
    'input: { symbol: "AAPL" }',
  );
  expect(await replay(terminal, server())).toEqual(project.snapshot());
});

it("checks each answer as it is given", async () => {
  const terminal = openTerminal(server().root);
  await play(terminal, [
    ["Service"],
    ["An answer is needed", "   "],
    ["An answer is needed", `${clear}../x`],
    ['holds "."', `${clear}shop`],
    ["Action", "list"],
    ["Resource", "x".repeat(60)],
    ["at most 64", `${clear}orders`],
    ["Describe", "Orders."],
    ["Parameter 1", "limit"],
    ["collides", `${clear}since?`],
    ["Type of since", down.repeat(4)],
    ["Default for since", "yesterday"],
  ]);
  await terminal.asks("is not a valid date");
});

it("asks only what flags leave open, and keeps the rest behind one menu", async () => {
  const make = () => makeFolder({ "package.json": { name: "shop" } });
  const project = make();
  const terminal = openTerminal(project.root, [
    "shop_update_order",
    "--description",
    "Update.",
    "--param",
    "id:string",
  ]);
  await play(terminal, [
    ["Safety", KEY.up],
    ["Anything else?", ` ${down} ${down}${down} ${down} ${down} `],
    ["● none", KEY.up],
    ["● json", down + down],
    ["Variable names", "SHOP_KEY, SHOP_URL"],
    ["Framework", down],
    ["Who approves each call?"],
    ["Write these changes?", down],
  ]);
  await expect.poll(terminal.text).toContain("+  checkPermissions() {");
  await terminal.answer("● Yes");
  await terminal.asks("Run npm install");
  terminal.type("n");
  expect(await terminal.exited).toBe(0);

  expect(terminal.text()).not.toMatch(/Service|Parameter 1/);
  expect(terminal.text()).toContain("destructive=true");
  const tool = project.read("src/tools/shop-update-order.ts");
  for (const part of [
    "cursorPaging",
    "response_format",
    '["SHOP_KEY", "SHOP_URL"]',
    "validateInput",
  ])
    expect(tool).toContain(part);
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});

it("asks for the registry, the context and the allowlist where there is a choice", async () => {
  const agent = (name) => `import { generateText } from "ai";
const db = new Map<string, string>();
const ALLOWED_${name} = ["find_${name}"];
export const ${name} = () => generateText({ tools: { find_${name}: find(db) } });
`;
  const files = { "src/a.ts": agent("a"), "src/b.ts": agent("b") };
  const make = () => makeProject(files, { dependencies: { ai: "^6.0.0" } });
  const project = make();
  const terminal = openTerminal(project.root, [
    "shop_get_order",
    "--description",
    "Get.",
    "--param",
    "id:string",
    "--read-only",
  ]);
  await play(terminal, [
    ["Anything else?"],
    ["Register it where?", down],
    ["◻ db", " "],
    ["◻ src/b.ts:3", " "],
    ["Write these"],
  ]);
  expect(await terminal.exited).toBe(0);
  expect(project.read("src/b.ts")).toContain('["find_b", "shop_get_order"]');
  expect(project.read("src/b.ts")).toContain("context: () => ({ db })");
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});

it.each([0, 2, 5, 9, 10, 11])(
  "exits 130 on Ctrl-C at question %i, with nothing changed",
  async (at) => {
    const project = server();
    const before = project.snapshot();
    const terminal = openTerminal(project.root);
    await play(terminal, SHORTEST.slice(0, at));
    await terminal.asks(SHORTEST[at][0]);
    terminal.type(KEY.ctrlC);
    expect(await terminal.exited).toBe(130);
    expect(terminal.text()).toMatch(/Nothing was changed\.$/);
    expect(project.snapshot()).toEqual(before);
  },
);

it("never waits in CI, though it has a terminal", async () => {
  const terminal = openTerminal(server().root, [], { CI: "1" });
  expect(await terminal.exited).toBe(2);
  expect(terminal.text()).toContain("--service");
});

it.each([
  [
    { "package.json": { dependencies: { zod: "3.23.8" } } },
    'npm install "zod@^3.25.76"',
  ],
  [
    {
      "package.json": {
        dependencies: { "@modelcontextprotocol/sdk": "1.17.5" },
      },
      "src/server.ts": SERVER,
      "pnpm-lock.yaml": "",
    },
    'pnpm add "@modelcontextprotocol/sdk@^1.32.0"',
  ],
  [{ "package.json": {}, "index.js": "" }, "npx tsc --init"],
])("names the upgrade before the first question", async (files, command) => {
  const terminal = openTerminal(
    makeFolder(files).root,
    "src/server.ts" in files ? ["--form", "guarded"] : [],
  );
  terminal.type(enter);
  expect(await terminal.exited).toBe(1);
  expect(terminal.text()).toContain(command);
  expect(terminal.text()).not.toContain("Service");
});

it("preselects destructive for a final action, and asks who approves it", async () => {
  const project = server();
  const terminal = openTerminal(project.root, [
    "shop_refund_order",
    "--description",
    "Refund it. Cannot be undone.",
    "--param",
    "id:string",
  ]);
  await play(terminal, [
    ['the description says "Cannot be undone."'],
    ["Write it how?", down],
    ["Anything else?"],
  ]);
  await terminal.asks("refused where the client");
  await play(terminal, [
    ["Who approves each call?", down],
    ["Write these changes?"],
  ]);
  await terminal.asks("Run npm install");
  terminal.type("n");
  expect(await terminal.exited).toBe(0);
  expect(project.read("src/server.ts")).toContain(
    '{ approval: "ask-or-host" }',
  );
  expect(await replay(terminal, server())).toEqual(project.snapshot());
});

it("shows both forms with their sizes, and preselects the repo's", async () => {
  const terminal = openTerminal(server().root, [
    "shop_get_item",
    "--description",
    "Get.",
    "--param",
    "id:string",
    "--read-only",
  ]);
  await terminal.asks("Write it how?");
  await expect
    .poll(terminal.text)
    .toMatch(
      /● Like one of your tools \(\d\d? lines\)[^]*○ Guarded, on a runtime \(\d{4} lines\)/,
    );
});

it("lets the sibling be searched for, and asks only what the siblings leave open", async () => {
  const make = () =>
    ownHelper({ ...USUAL, delete_cart: { mutates: true, scope: "carts" } });
  const project = make();
  const terminal = openTerminal(project.root, [
    "delete_item",
    "--description",
    "Delete.",
    "--param",
    "id:string",
    "--destructive",
  ]);
  await play(terminal, [
    ["Like which tool?", "delete_ca"],
    ["Its scope", down],
    ["Write these changes?"],
  ]);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).not.toMatch(/Write it how|Anything else|Its mutates/);
  expect(terminal.text()).toMatch(
    /--like delete_cart[\s\\]+--set scope=orders/,
  );
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});
