import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, it, vi } from "vitest";
import { run } from "../../src/commands/run.js";
import { addTo, SERVER } from "../support/add.js";
import { CLI, cleanEnv, makeProject } from "../support/project.js";
import { KEY, openTerminal } from "../support/terminal.js";
import {
  isRunning,
  makeToolProject,
  toolFile,
} from "../support/tool-project.js";

const FS = 'import fs from "node:fs";';
const project = makeToolProject({
  ".env": "SHOP_KEY=from-env\nSHOP_URL=from-env\n",
  ".env.local": "SHOP_URL=from-local\n",
  "src/tools/noisy.ts": toolFile(
    "shop_get_noise",
    `env: ["SHOP_KEY", "SHOP_URL"],
    call(_input, { env }) {
      console.log("from console");
      fs.writeSync(1, "from descriptor\\n");
      execSync("echo from subprocess", { stdio: "inherit" });
      return { ...env, big: 1n };
    }`,
    `${FS} import { execSync } from "node:child_process";
    console.log("from loading"); setInterval(() => {}, 1000);`,
  ),
  "src/tools/delete.ts": toolFile(
    "shop_delete_order",
    `isReadOnly: false, isDestructive: true,
    inputSchema: z.object({
      id: z.string().describe("The order"),
      copies: z.int().default(1),
      mode: z.enum(["soft", "hard"]),
    }),
    examples: [{ input: { id: "A1", mode: "soft" } }],
    call(input) {
      fs.writeFileSync("deleted-" + input.id, JSON.stringify(input));
      return "Gone\\u001b[2J\\n::error::x";
    }`,
    FS,
  ),
  "src/tools/wait.ts": toolFile(
    "shop_get_stuck",
    `call() { fs.writeFileSync("pid", String(process.pid)); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }`,
    FS,
  ),
  "src/tools/throw.ts": toolFile(
    "shop_get_fault",
    'call() { throw new Error("db password wrong"); }',
  ),
  "src/tools/broken.ts": toolFile("shop_get_broken", "", 'import "./gone.js";'),
});

async function call(options, cwd = project.root) {
  const notes = [];
  const { result } = await run(
    { cwd, ...options },
    {
      signal: new AbortController().signal,
      onNote: (note) => notes.push(note),
    },
  );
  return { result, notes };
}

describe("run", () => {
  it("keeps all that a tool prints out of --json, and reads .env", async () => {
    const { stdout, stderr, status } = await project.cli(
      "run",
      "shop_get_noise",
      "--json",
    );
    const data = { SHOP_KEY: "from-env", SHOP_URL: "from-local", big: "1" };
    expect(JSON.parse(stdout)).toEqual({
      ok: true,
      result: { ok: true, data, text: JSON.stringify(data) },
    });
    expect(stderr).toBe(
      "from loading\nfrom console\nfrom descriptor\nfrom subprocess\n",
    );
    expect(status).toBe(0);
  });

  it("refuses a destructive call unattended, until it is approved", async () => {
    const refusal = await project.cli(
      "run",
      "shop_delete_order",
      "--use-example",
      "1",
    );
    expect(refusal.status).toBe(1);
    expect(refusal.stderr).toMatch(
      /^refused by approval \(approval_required\) {2}\d+ of 10000 characters {2}\d+ ms\nPass --approve/,
    );
    expect(project.exists("deleted-A1")).toBe(false);

    const { result } = await call({
      name: "shop_delete_order",
      useExample: 1,
      approve: true,
    });
    expect(result.ok).toBe(true);
    expect(project.exists("deleted-A1")).toBe(true);
  });

  it("asks for the tool, its input and approval in a terminal", async () => {
    const terminal = openTerminal(project.root, ["run"]);
    await terminal.answer("Which tool?", KEY.down);
    await terminal.answer("id: The order", "B2");
    await terminal.answer("copies (number, default 1)", "two");
    await terminal.answer("It takes a number.", `${KEY.clear}2`);
    await terminal.answer("mode", KEY.down);
    await terminal.asks("is destructive");
    terminal.type("y");
    expect(await terminal.exited).toBe(0);
    const input = '{"id":"B2","copies":2,"mode":"hard"}';
    expect(project.read("deleted-B2")).toBe(input);
    expect(terminal.text()).toContain(`--input '${input}'`);
    expect(terminal.text()).toMatch(
      /Gone\\u001b\[2J\n:\\+error::x\nok {2}19 of 10000/,
    );
  });

  it("shows a system error to the user and not to the model", async () => {
    const { result, notes } = await call({ name: "shop_get_fault" });
    expect(result).toMatchObject({ stage: "call", code: "internal_error" });
    expect(result.message).not.toContain("password");
    expect(notes.join()).toMatch(/db password wrong\n.*throw\.ts:12/);
    const { stderr } = await project.cli("run", "shop_get_fault");
    expect(stderr).toMatch(/^failed \(internal_error\) /m);
  });

  it.each([
    [{ name: "shop_get_nois" }, "unknown_tool", "Did you mean shop_get_noise?"],
    [{}, "missing_name", "shop_delete_order"],
    [
      { name: "shop_get_noise", input: "{a:1}" },
      "invalid_option",
      "single quotes",
    ],
    [
      { name: "shop_delete_order", useExample: 0 },
      "invalid_option",
      "from 1 to 1",
    ],
  ])("explains %j", async (options, code, hint) => {
    await expect(call(options)).rejects.toMatchObject({
      code,
      exitCode: 2,
      hint: expect.stringContaining(hint),
    });
  });

  it("names the cause when the tool does not load", async () => {
    await expect(call({ name: "shop_get_broken" })).rejects.toThrow(
      "shop_get_broken (src/tools/broken.ts) did not load: Cannot find module './gone.js', imported by src/tools/broken.ts",
    );
  });

  it("stops a stuck tool when interrupted", async () => {
    const child = spawn(
      process.execPath,
      [CLI, "run", "shop_get_stuck", "--json"],
      {
        cwd: project.root,
        env: cleanEnv(),
      },
    );
    await vi.waitFor(() => expect(project.read("pid")).toMatch(/\d/), 60_000);
    child.kill("SIGINT");
    const [output, [status]] = await Promise.all([
      child.stdout.toArray(),
      once(child, "exit"),
    ]);
    expect(status).toBe(130);
    expect(JSON.parse(output.join("")).error.hint).toContain(
      "may have taken effect",
    );
    expect(isRunning(Number(project.read("pid")))).toBe(false);
  });

  it("runs a generated tool in CommonJS, with aliases and a context", async () => {
    const app = makeProject({
      "package.json": {
        dependencies: { zod: "^4.6.0" },
        imports: { "#db": "./src/db.js" },
      },
      "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } },
      "src/db.ts": `import "server-only";
        import prices from "@/prices.json";
        export enum Currency { Euro = "EUR" }
        export const db = { prices, file: require("node:path").basename(__filename) };`,
      "src/prices.json": { AAPL: 7 },
      "src/context.ts":
        'import { db } from "#db"; export default async () => ({ db });',
    });
    await app.cli("stock_get_price", "--yes", "--param", "symbol:string");
    const file = "src/tools/stock-get-price.ts";
    app.edit(file, /^/, 'import { Currency } from "@/db";\n');
    app.edit(
      file,
      "call(input)",
      "call(input, { context: { db } }: ToolCall<App>)",
    );
    app.edit(
      file,
      /throw .*/,
      "return [db.prices[input.symbol], Currency.Euro, db.file];",
    );
    app.edit("agent-tools.json", "{", '{ "contextModule": "src/context.ts",');
    const options = { name: "stock_get_price", input: '{"symbol":"AAPL"}' };
    expect(await call(options, app.root)).toMatchObject({
      result: { text: '[7,"EUR","db.ts"]' },
      notes: [],
    });
  });
});

it("says that a tool runs without its middleware", async () => {
  const project = makeProject(
    { "src/server.ts": SERVER },
    { dependencies: { "@modelcontextprotocol/sdk": "^1.32.0" } },
  );
  await addTo(project, "shop_get_price", { form: "guarded" });
  project.edit(
    "src/server.ts",
    "shopGetPriceTool)",
    "shopGetPriceTool, { use: [auth] })",
  );
  const { stderr } = await project.cli("run", "shop_get_price");
  expect(stderr).toMatch(
    /without the middleware that it has at src\/server.ts:\d+/,
  );
});
