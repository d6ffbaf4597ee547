import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { configSchema } from "../../src/project/config.js";
import { RUNTIME_REVISION } from "../../src/project/stamp.js";
import { makeFolder, node, REPO } from "../support/project.js";

// Programs depend on all that is named here. A release may add to it, never take away.
const PLACEMENT =
  "framework dir register-in allow-in no-register test no-test approval";
const SAFETY =
  "read-only no-read-only destructive no-destructive concurrency-safe no-concurrency-safe max-result-chars";
const FLAGS = {
  add: `service action resource description param returns example pagination response-format prompt title
    spec external-refs validate permissions env timeout context yes dry-run force install ${SAFETY} ${PLACEMENT}`,
  import: `operation tag all service external-refs yes dry-run force install ${SAFETY} ${PLACEMENT}`,
  init: "ci skill templates catalog framework dir dry-run force yes",
  check: "strict format",
  diff: "fail-on accept format",
  sync: "dry-run force yes",
  list: "",
  edit: `param remove-param description timeout validate permissions register-in framework
    context allow-in approval dry-run yes ${SAFETY}`,
  rename: "dry-run yes",
  remove: "dry-run force yes",
  run: "input use-example approve",
  serve: "read-only trust-host",
  audit: "file target timeout all strict format",
};
const CONFIG = `$schema version framework toolsDir testsDir runtimeDir registry templatesDir entry tools
  ruleset catalog ownedFiles rules tokenBudget imports contextModule loadTimeoutMs targets`;
const TOOL =
  "name identifier file isReadOnly isDestructive isConcurrencySafe maxResultChars summary";
const LISTED_TOOL = `${TOOL} form language framework line description inputSchema registered unknown hints`;

const words = (text) => text.split(/\s+/).filter(Boolean);
const expectKeys = (value, keys) =>
  expect(Object.keys(value)).toEqual(expect.arrayContaining(words(keys)));

it.each(Object.entries(FLAGS))("%s keeps its flags", (name, flags) => {
  const { options } = createProgram().commands.find(
    (command) => command.name() === name,
  );
  const common = name === "serve" ? "cwd" : "cwd json";
  expect(options.map(({ long }) => long.slice(2))).toEqual(
    expect.arrayContaining(words(`${flags} ${common}`)),
  );
});

it("keeps the config's keys", () => {
  expectKeys(configSchema.shape, CONFIG);
});

it("exports these, and nothing else", async () => {
  const script =
    'console.log(Object.keys(await import("create-agent-tool")).join(" "))';
  expect(
    (await node(["--input-type=module", "-e", script], { cwd: REPO })).stdout,
  ).toBe("addTool check diff editTool inferSafety renameTool\n");
});

const RELEASES = readdirSync(join(REPO, "test/contract/frozen")).filter(
  (name) => /^[\d.]+$/.test(name),
);

describe.each(RELEASES)("a project from release %s", (release) => {
  function thaw() {
    const project = makeFolder();
    cpSync(join(REPO, "test/contract/frozen", release), project.root, {
      recursive: true,
    });
    symlinkSync(join(REPO, "node_modules"), project.path("node_modules"));
    return project;
  }

  const isOurs = (path) => /\/agent-tool\/|news-get-story/.test(path);

  it("passes check; sync upgrades it and keeps the user's files, and then it passes all its gates", async () => {
    const project = thaw();
    // It was frozen with two bodies still to write, which --strict has always counted.
    for (const [name, body] of [
      ["stock-delete-alert", "input"],
      [
        "stock-list-symbols",
        "{ items: [], count: input.limit, has_more: false, next_cursor: null }",
      ],
    ]) {
      project.edit(`src/tools/${name}.ts`, ", notImplemented", "");
      project.edit(
        `src/tools/${name}.ts`,
        "throw notImplemented(input)",
        `return ${body}`,
      );
    }
    project.write("src/tools/agent-tool/mine.ts", "export const mine = 1;\n");
    const before = project.snapshot();
    const { status, findings } = await project.json("check");
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(status).toBe(0);
    expectKeys(
      findings.find(({ tool, line }) => tool && line),
      "rule severity message fix tool file line",
    );
    expect(findings.map(({ rule }) => rule)).toContain("runtime-outdated");

    const synced = await project.json("sync");
    expect(synced).toMatchObject({
      status: 0,
      ok: true,
      warnings: expect.any(Array),
    });
    const after = project.snapshot();
    const changed = Object.keys({ ...before, ...after }).filter(
      (path) => before[path] !== after[path],
    );
    expect(changed.sort()).toEqual(
      synced.changes.map(({ path }) => path).sort(),
    );
    expect(
      changed.filter((path) => !isOurs(path) || path.endsWith("mine.ts")),
    ).toEqual([]);
    expect(after["src/tools/agent-tool/run.ts"]).toContain(
      `revision ${RUNTIME_REVISION} `,
    );

    expect(await project.json("check", "--strict")).toMatchObject({
      status: 0,
    });
    expect(await project.typecheck()).toBe("");
    expect(await project.vitest()).toMatchObject({
      success: true,
      numFailedTests: 0,
    });
  });

  it("add upgrades the runtime only for a tool that needs it", async () => {
    const project = thaw();
    const pathsOf = async (name) =>
      (await project.json("add", name, "--yes")).changes.map(
        ({ path }) => path,
      );
    expect((await pathsOf("stock_get_volume")).filter(isOurs)).toEqual([]);
    expect(await pathsOf("stock_clear_alerts")).toContain(
      "src/tools/agent-tool/run.ts",
    );
    expect(await project.typecheck()).toBe("");
  });

  it.each([
    ["markdown.ts", true],
    ["mcp.ts", false],
  ])(
    "with %s as the team's own, sync upgrades the rest: %s",
    async (name, isUpgraded) => {
      const project = thaw();
      const own = `src/tools/agent-tool/${name}`;
      project.edit("agent-tools.json", "{", `{ "ownedFiles": ["${own}"],`);
      const { changes, warnings } = await project.json("sync");
      expect(changes.some(({ path }) => path.endsWith("/errors.ts"))).toBe(
        isUpgraded,
      );
      expect(warnings.join()).toContain(own);
      if (isUpgraded) expect(await project.typecheck()).toBe("");
      else
        expect(
          await project.json("add", "stock_clear_alerts", "--yes"),
        ).toMatchObject({ status: 1, error: { code: "runtime_outdated" } });
    },
  );

  it("answers each command with the same JSON keys and exit codes", async () => {
    const project = thaw();
    project.write("list.json", [
      {
        name: "shop_get_cart",
        description: "Get the cart.",
        inputSchema: { type: "object" },
      },
    ]);
    const [
      listed,
      ran,
      refused,
      audited,
      unknown,
      added,
      imported,
      removed,
      set,
    ] = await Promise.all([
      project.json("list"),
      project.json("run", "stock_get_price", "--use-example", "1"),
      project.json("run", "stock_delete_alert", "--input", '{"id":"a1"}'),
      project.json("audit"),
      project.json("remove", "no_such_tool", "--dry-run"),
      project.json("add", "--spec", "list.json", "--dry-run"),
      project.json(
        "import",
        "api.yaml",
        "--all",
        "--service",
        "shop",
        "--dry-run",
      ),
      project.json("remove", "stock_delete_alert", "--dry-run"),
      project.json("init", "--skill", "--dry-run"),
    ]);
    expect(listed).toMatchObject({ status: 0, ok: true });
    expectKeys(listed, "ok tools warnings");
    expectKeys(listed.tools[0], LISTED_TOOL);
    expect(ran).toMatchObject({
      status: 0,
      ok: true,
      result: { ok: true, text: '{"price":187.5}', data: { price: 187.5 } },
    });
    expect(refused).toMatchObject({
      status: 1,
      ok: false,
      result: {
        stage: "permission",
        code: expect.any(String),
        message: expect.any(String),
      },
    });
    expect(audited).toMatchObject({
      status: 0,
      ok: true,
      findings: expect.any(Array),
      estimatedTokens: expect.any(Number),
    });
    expect(unknown).toMatchObject({ status: 2, ok: false });
    expectKeys(unknown.error, "code message hint");
    for (const result of [added, imported]) {
      expectKeys(result, "ok changes warnings tools skipped");
      expectKeys(result.tools[0], TOOL);
    }
    expect(removed.changes).toContainEqual({
      path: "src/tools/stock-delete-alert.ts",
      action: "delete",
      diff: expect.stringContaining("+++ /dev/null"),
    });
    expect(set).toMatchObject({
      status: 0,
      ok: true,
      changes: [{ action: "create" }],
      warnings: expect.any(Array),
    });
  });
});
