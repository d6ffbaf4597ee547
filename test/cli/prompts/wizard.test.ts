import { expect, it, vi } from "vitest";
import { SERVER } from "../../support/add.js";
import { ownHelper, USUAL } from "../../support/own-tools.js";
import { CLI, makeFolder, makeProject, run } from "../../support/project.js";
import { KEY, openTerminal } from "../../support/terminal.js";

const { down, enter, clear, tab } = KEY;
const server = (files = {}) =>
  makeProject({ "src/server.ts": SERVER, ...files });
const described = (name) => [
  name,
  ...["--description", "Does it.", "--param", "id:string"],
];

const SHORTEST = [
  ["Name the tool", "stock_get_price"],
  ["Describe stock_get_price", `The "last" price, in $ or €; it's live!`],
  ["Parameter 1", "symbol:string:Ticker symbol, e.g. 'AAPL'"],
  ['Safety (inferred: "get" only reads)'],
  ["Pagination (inferred: none)"],
  ["● Write these changes"],
];

async function play(terminal, steps) {
  for (const [question, keys] of steps) await terminal.answer(question, keys);
}

/** Moves down the preview to the row that starts so, and presses Enter. */
async function pick(terminal, row) {
  await terminal.asks("Enter to change an answer");
  const active = () => /● (.*)[^●]*$/.exec(terminal.text())?.[1].trim() ?? "";
  for (let left = 20; !active().startsWith(row); left--) {
    expect(left, terminal.text()).toBeGreaterThan(0);
    const before = active();
    terminal.type(down);
    await vi.waitUntil(() => ![before, ""].includes(active()), {
      timeout: 60_000,
      interval: 5,
    });
  }
  terminal.type(enter);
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

it("adds a one-parameter tool in six prompts, and shows the same as a command", async () => {
  const project = server();
  const terminal = openTerminal(project.root);
  await play(terminal, SHORTEST.slice(0, -1));
  await terminal.asks("Preview");
  expect(terminal.text()).toMatch(
    /Form +In the repo's form: \d\d? lines \(guarded: \d{3,} lines\)/,
  );
  expect(terminal.text()).toContain("│  update  src/server.ts");
  await play(terminal, SHORTEST.slice(-1));
  expect(await terminal.exited).toBe(0);

  expect(terminal.text()).toContain(
    "service stock, action get, resource price",
  );
  expect(project.read("src/server.ts")).toContain('"stock_get_price"');
  expect(await replay(terminal, server())).toEqual(project.snapshot());
});

it("lets the preview change any answer, and infers anew from a new name", async () => {
  const project = server();
  const terminal = openTerminal(project.root);
  await play(terminal, SHORTEST.slice(0, -1));
  await pick(terminal, "Name");
  await terminal.answer("Name the tool", `${clear}stock_delete_alert`);
  await terminal.asks("Safety       Destructive");
  await pick(terminal, "Description");
  await terminal.answer("Describe", `${clear}Delete an alert.`);
  await pick(terminal, "Parameters");
  await terminal.asks("Empty removes it");
  terminal.type(`${clear}id${tab}`);
  await terminal.answer("Parameter 2", "notify[].email: email: Whom to tell");
  await pick(terminal, "Form");
  await terminal.answer("Write it how?", down);
  await pick(terminal, "Approved by");
  await terminal.answer("Who approves each call?", down);
  await pick(terminal, "Safety");
  await terminal.asks("Safety (inferred");
  terminal.type(KEY.escape);
  await pick(terminal, "Write these changes");
  expect(await terminal.exited).toBe(0);

  const { tools } = await project.json("list", "stock_delete_alert");
  expect(tools[0]).toMatchObject({
    form: "guarded",
    description: "Delete an alert.",
    isDestructive: true,
    inputSchema: {
      required: ["id", "notify"],
      properties: {
        notify: {
          items: { properties: { email: { description: "Whom to tell" } } },
        },
      },
    },
  });
  expect(project.read("src/server.ts")).toContain('approval: "ask-or-host"');
  expect(await replay(terminal, server())).toEqual(project.snapshot());
});

it("checks each answer as it is given", async () => {
  const terminal = openTerminal(ownHelper().root, ["--service", "shop"]);
  await play(terminal, [
    ["shop█"],
    ["at least two words", `${clear}   `],
    ["An answer is needed", `${clear}../x`],
    ['holds "."', `${clear}get order`],
    ["get_order█", `${clear}shop_list_orders`],
    ["Describe", "Orders."],
    ["Parameter 1", "since:date=yesterday"],
    ["does not fit the type", `${clear}limit:integer`],
    ["Safety"],
  ]);
  expect(terminal.text()).toContain("get_order already exists, at src/tools/");
  // Pages would need a "limit" of their own.
  await terminal.asks("Pagination   none");
});

it("asks only what flags leave open, and keeps the rest behind one row", async () => {
  const make = () => makeFolder({ "package.json": { name: "shop" } });
  const project = make();
  const terminal = openTerminal(project.root, described("shop_update_order"));
  await play(terminal, [
    ["Safety", KEY.up],
    ["Pagination", KEY.up],
  ]);
  await pick(terminal, "Extras");
  await play(terminal, [
    ["◻ Returned fields", ` ${down}${down} ${down} ${down} ${down} `],
    ["Returned field 1", "owner.id:uuid"],
    ["Variable names", "SHOP_KEY, SHOP_URL"],
    ["● json", down + down],
  ]);
  await pick(terminal, "Framework");
  await terminal.answer("◆  Framework", down);
  await pick(terminal, "Show the diff");
  await terminal.answer("+++ b/");
  await pick(terminal, "Write these changes");
  expect(await terminal.exited).toBe(0);

  expect(terminal.text()).not.toMatch(/Name the tool|Parameter 1/);
  expect(terminal.text()).toContain("destructive=true");
  const tool = project.read("src/tools/shop-update-order.ts");
  for (const part of [
    "cursorPaging",
    "owner: z.",
    "response_format",
    '["SHOP_KEY", "SHOP_URL"]',
    "validateInput",
    "checkPermissions",
  ])
    expect(tool).toContain(part);
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});

it("asks for the registry where there are two, and offers the context and the allowlist", async () => {
  const agent = (name) => `import { generateText } from "ai";
const db = new Map<string, string>();
const ALLOWED_${name} = ["find_${name}"];
export const ${name} = () => generateText({ tools: { find_${name}: find(db) } });
`;
  const files = { "src/a.ts": agent("a"), "src/b.ts": agent("b") };
  const make = () => makeProject(files, { dependencies: { ai: "^6.0.0" } });
  const project = make();
  const terminal = openTerminal(project.root, described("shop_get_order"));
  await play(terminal, [
    ["Safety"],
    ["Pagination"],
    ["Register it where?", down],
    ["◻ src/b.ts:3", " "],
  ]);
  await pick(terminal, "Context");
  await terminal.answer("◻ db", " ");
  await pick(terminal, "Write these changes");
  expect(await terminal.exited).toBe(0);
  expect(project.read("src/b.ts")).toContain('["find_b", "shop_get_order"]');
  expect(project.read("src/b.ts")).toContain("context: () => ({ db })");
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});

it("shows a refusal in the preview, and keeps the answers as a command", async () => {
  const project = makeProject({ "src/tools/shop-get-order.ts": "// Mine.\n" });
  const before = project.snapshot();
  const terminal = openTerminal(project.root, described("shop_get_order"));
  await play(terminal, [["Safety"], ["Pagination"]]);
  await terminal.asks("src/tools/shop-get-order.ts already exists.");
  await pick(terminal, "Stop");
  expect(await terminal.exited).toBe(1);
  expect(terminal.text()).toContain("npx create-agent-tool shop_get_order");
  expect(project.snapshot()).toEqual(before);
});

it.each([0, 2, 3, 5])(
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
  expect(terminal.text()).not.toContain("Name the tool");
});

it("preselects destructive for a description that calls the action final", async () => {
  const terminal = openTerminal(server().root, [
    "shop_refund_order",
    ...["--description", "Refund it. Cannot be undone.", "--param", "id:uuid"],
  ]);
  await play(terminal, [
    ['the description says "Cannot be undone."'],
    ["Pagination"],
    ["Safety       Destructive"],
  ]);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toContain("--destructive");
  expect(terminal.text()).toContain("destructive=true");
});

it("asks for what the siblings disagree on, and lets another be searched for", async () => {
  const make = () =>
    ownHelper({ ...USUAL, delete_cart: { mutates: true, scope: "carts" } });
  const project = make();
  const terminal = openTerminal(project.root, [
    ...described("delete_item"),
    ...["--destructive", "--pagination", "none"],
  ]);
  await terminal.asks("○ Another");
  await terminal.answer("Its scope", KEY.up);
  await terminal.answer("as JSON or text", "items");
  await pick(terminal, "Like");
  await terminal.answer("Like which tool?", "delete_ca");
  await pick(terminal, "Write these changes");
  expect(await terminal.exited).toBe(0);
  expect(project.read("src/tools/delete-item.ts")).toContain('scope: "items"');
  expect(terminal.text()).toContain("--like delete_cart");
  expect(await replay(terminal, make())).toEqual(project.snapshot());
});

it("asks only what a function cannot say, and ends with the command that runs it", async () => {
  const make = () =>
    makeProject({
      "src/tags.ts": `export function listTags(prefix: string): string[] {
  return [prefix + "a", prefix + "b"];
}
`,
    });
  const project = make();
  const terminal = openTerminal(project.root, [
    ...["add", "--from", "src/tags.ts#listTags"],
  ]);
  await play(terminal, [
    ["list_tags█", `${clear}shop_list_tags`],
    ["Describe shop_list_tags", "List the tags."],
    ['Safety (inferred: "list" only reads)'],
    ["Pagination (inferred: offset)", KEY.up],
    ["prefix (from the function)"],
  ]);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).not.toContain("Fill in");
  expect(terminal.text()).toContain("create-agent-tool run shop_list_tags");
  expect(await replay(terminal, make())).toEqual(project.snapshot());
  const input = ["--input", '{"prefix":"x"}'];
  expect(
    (await project.cli("run", "shop_list_tags", ...input)).stdout,
  ).toContain("xb");
});
