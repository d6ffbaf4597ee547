import { chmodSync, renameSync, symlinkSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { diff } from "../../src/commands/diff.js";
import { init } from "../../src/commands/init.js";
import * as library from "../../src/index.js";
import { changesOf, committed, git, linesOf } from "../support/diff.js";
import { makeRepo, serverWith, ZOD } from "../support/list.js";
import { CLI, makeFolder, run } from "../support/project.js";

const SERVER = "src/server.ts";
const failure = (code, hint = "") =>
  expect.objectContaining({
    code,
    exitCode: 2,
    hint: expect.stringContaining(hint),
  });

/** A repo whose branch `work` drops the tool `gone`, while `main` has gained `later`. */
function branched() {
  const repo = committed(makeRepo({ [SERVER]: serverWith("kept", "gone") }));
  git(repo, "branch", "work");
  repo.write("src/later.ts", serverWith("later"));
  git(committed(repo), "switch", "-q", "work");
  repo.write(SERVER, serverWith("kept"));
  return committed(repo);
}

function cloneOf(repo, ...flags) {
  const clone = makeFolder();
  git(clone, "clone", "-q", ...flags, `file://${repo.root}`, ".");
  return clone;
}

describe("on a branch", () => {
  let repo;
  beforeAll(() => {
    repo = branched();
  });

  it("compares with the merge base, and changes nothing", async () => {
    const before = [repo.snapshot(), git(repo, "reflog")];
    expect(await library.diff({ cwd: repo.root })).toEqual({
      ok: false,
      findings: [
        {
          kind: "breaking",
          rule: "tool-removed",
          severity: "error",
          message: "removed",
          fix: expect.stringContaining("--accept gone"),
          tool: "gone",
          file: SERVER,
          line: 5,
        },
      ],
      tokens: { before: 44, after: 22 },
    });
    expect([repo.snapshot(), git(repo, "reflog")]).toEqual(before);
  });

  it.each([
    [{ ref: "main" }, false],
    [{ ref: "main", accept: ["gone"] }, false],
    [{ ref: "main", accept: ["gone", "later"] }, true],
    [{ failOn: ["escalation", "unknown"] }, true],
    [{ failOn: "none" }, true],
  ])("with %j, ok is %s", (options, ok) => {
    expect(diff({ cwd: repo.root, ...options }).ok).toBe(ok);
  });

  it("says what it could not accept or follow", () => {
    const other = committed(
      makeRepo({
        [SERVER]: serverWith("a").replace("() => {}", "globalThis.run"),
      }),
    );
    expect(diff({ cwd: other.root, accept: ["b"] }).warnings).toEqual([
      "The effects of 1 tool were not compared, since no handler was found: a.",
      'There is no tool named "b" to accept.',
    ]);
  });

  it.each([
    [{ ref: "nowhere" }, "unknown_ref"],
    [{ ref: "--output=x" }, "unknown_ref"],
    [{ ref: "" }, "unknown_ref"],
    [{ failOn: ["worse"] }, "invalid_option"],
  ])("refuses %j", (options, code) => {
    expect(() => diff({ cwd: repo.root, ...options })).toThrow(failure(code));
  });

  it("gives a shallow clone a cure that works", async () => {
    const clone = cloneOf(repo, "--depth=1");
    git(clone, "remote", "set-head", "origin", "--delete");
    expect(() => diff({ cwd: clone.root })).toThrow(
      failure("unknown_ref", "fetch-depth: 0"),
    );
    const { error } = await library.diff({ cwd: clone.root, ref: "HEAD~1" });
    await run("sh", ["-c", /`(.*?)`/.exec(error.hint)[1]], { cwd: clone.root });
    expect(linesOf(diff({ cwd: clone.root }))).toEqual([
      "breaking gone: removed",
    ]);
  });

  it("prints a line for each change, and exits 1", async () => {
    expect(await repo.cli("diff", "main")).toEqual({
      status: 1,
      stdout:
        "breaking  gone   removed\nbreaking  later  removed\n1 tool, about 22 tokens (-45).\n",
      stderr: "",
    });
  });

  it("marks the changes that were accepted", async () => {
    const flags = ["diff", "main", "--accept=gone"];
    expect((await repo.cli(...flags)).stdout).toContain(
      "breaking  gone   removed (accepted)\nbreaking  later  removed\n",
    );
    expect((await repo.cli(...flags, "--format=markdown")).stdout).toMatch(
      /gone .*accepted.*\n.*later \| removed \|/,
    );
    const { findings } = diff({
      cwd: repo.root,
      ref: "main",
      accept: ["gone"],
    });
    expect(findings.map(({ accepted }) => accepted)).toEqual([true, undefined]);
  });
});

it("shows every new word of a text, and only the nearest of the old", () => {
  const run = (word, count) => `${word} `.repeat(count);
  const repo = committed(
    makeRepo({
      [SERVER]: serverWith("feed")
        .replace("Does it.", `${run("a", 20)}here ${run("b", 20)}`)
        .replace("{}", '{ food: z.string().describe("Hay") }'),
    }),
  );
  const added = `${run("new", 100)}\\u202e\\n`;
  expect(
    changesOf(
      repo,
      [SERVER, "here ", added],
      [SERVER, "Hay", "Hay or oats"],
    ).sort(),
  ).toEqual([
    `info feed: description changed to "… ${run("a", 8)}${added}${run("b", 8)}…"`,
    'info feed: parameter "food" description changed to "Hay or oats"',
  ]);
  expect(changesOf(repo, [SERVER, '.describe("Hay")', ""])).toEqual([
    'info feed: parameter "food" description removed',
  ]);
});

it("needs a repo", () => {
  expect(() => diff({ cwd: makeRepo({}).root })).toThrow(failure("no_git"));
});

it("reads guarded tools", () => {
  const FILE = "src/tools/free.ts";
  const repo = committed(
    makeRepo({
      [FILE]: `${ZOD} import { defineTool } from "./agent-tool/index.js";
      export const free = defineTool({ name: "zoo_free", description: "Frees it.", inputSchema: z.object({ id: z.string() }),
        isDestructive: true, checkPermissions: (_, { role }) => role === "keeper", validateInput: ({ id }) => id !== "lion", call() {} });`,
      [SERVER]: `import { createRegistry } from "./tools/agent-tool/index.js"; import { free } from "./tools/free.js";
      export const registry = createRegistry([free]);`,
    }),
  );
  expect(
    changesOf(
      repo,
      [
        FILE,
        "isDestructive: true",
        "isDestructive: false, maxResultChars: 500",
      ],
      [FILE, "keeper", "visitor"],
      [FILE, "lion", "bear"],
      [FILE, "z.string()", "z.string().max(9)"],
    ),
  ).toEqual([
    "escalation zoo_free: destructive → non-destructive",
    'escalation zoo_free: permission "checkPermissions" changed',
    'breaking zoo_free: parameter "id" maxLength none → 9',
    "unknown zoo_free: validateInput changed in code that only running would show",
    "info zoo_free: maxResultChars none → 500",
  ]);
  expect(changesOf(repo, [SERVER, "[free]", "[]"])).toEqual([
    "breaking zoo_free: no longer registered",
  ]);
});

it("tells a workspace's packages apart, and follows one that moves", () => {
  const repo = committed(
    makeRepo({
      "package.json": { workspaces: ["apps/*"] },
      "apps/a/package.json": {},
      "apps/a/server.ts": serverWith("find", "feed"),
      "apps/b/package.json": {},
      "apps/b/server.ts": serverWith("find"),
    }),
  );
  renameSync(repo.path("apps/b"), repo.path("apps/c"));
  repo.write("apps/a/server.ts", serverWith("feed"));
  expect(diff({ cwd: repo.root }).findings).toMatchObject([
    { tool: "find", message: "removed", file: "apps/a/server.ts" },
  ]);
  expect(diff({ cwd: repo.path("apps/c") }).findings).toMatchObject([
    { kind: "escalation", rule: "tool-added", file: "server.ts" },
  ]);
});

it("reads a link and an ignored file alike on both sides", () => {
  const repo = makeRepo({
    ".gitignore": "local.ts\n",
    "src/local.ts": 'export const NAME = "feed";',
    "shared/text.ts": 'export const TEXT = "Does it.";',
    [SERVER]: `import { NAME } from "./local.js"; import { TEXT } from "./linked/text.js";
    ${serverWith()} server.tool(NAME, TEXT, {}, () => {});`,
  });
  symlinkSync("../shared", repo.path("src/linked"));
  expect(changesOf(committed(repo))).toEqual([]);
  expect(changesOf(repo, ["shared/text.ts", "it", "more"])).toEqual([
    'info feed: description changed to "Does more."',
  ]);
});

it("stops at a file that the change broke, and passes over one that was broken", () => {
  const repo = committed(
    makeRepo({
      [SERVER]: serverWith("a"),
      "src/old.ts": `${serverWith("b")} (`,
    }),
  );
  expect(changesOf(repo)).toEqual([]);
  expect(() => changesOf(repo, [SERVER, /$/, "("])).toThrow(
    failure("syntax_error"),
  );
  expect(changesOf(repo, ["src/old.ts", serverWith("b")])).toEqual([
    expect.stringMatching(/^unknown src\/old.ts: not read at the ref/),
    "unknown b: cannot be compared, since one side of its file was not read",
  ]);
});

it("runs in the workflow of init --ci, where users' text stays text", async () => {
  const repo = committed(
    makeRepo({ [SERVER]: serverWith("a|<b>@c\\n::error::`d`") }),
  );
  repo.write(SERVER, serverWith("kept"));
  const clone = cloneOf(committed(repo), "--depth=2");
  await init({ ci: true, form: "repo", cwd: clone.root });
  const step = parse(
    clone.read(".github/workflows/agent-tools.yml"),
  ).jobs.check.steps.at(-1);
  // It stands in for the npx that would fetch the release.
  const bin = makeFolder({
    npx: `#!/bin/sh\nshift\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  chmodSync(bin.path("npx"), 0o755);
  const runWith = (FAIL_ON, summary) =>
    run("bash", ["-ec", step.run], {
      cwd: clone.root,
      env: {
        FAIL_ON,
        GITHUB_STEP_SUMMARY: bin.path(summary),
        GITHUB_WORKSPACE: clone.root,
        PATH: `${bin.root}:${process.env.PATH}`,
      },
    });
  const [, withLabel, without] =
    /'accept-tool-changes'\) && '(.*)' \|\| '(.*)'/.exec(step.env.FAIL_ON);
  const [accepted, refused] = await Promise.all([
    runWith(withLabel, "a.md"),
    runWith(without, "b.md"),
  ]);

  expect([accepted.status, refused.status]).toEqual([0, 1]);
  expect(refused.stdout.match(/^::\w+/gm)).toEqual(["::error"]);
  expect(bin.read("a.md")).toMatchInlineSnapshot(`
    "## Tool changes

    | Kind | Tool | Change | Where |
    | --- | --- | --- | --- |
    | breaking | a\\|\\<b\\>@<!---->c\\\\n\\:\\:error\\:\\:\\\`d\\\` | renamed to kept | src/server.ts\\:4 |

    1 tool, about 22 tokens (-5).
    "
  `);
  expect(bin.read("b.md")).toContain("add the label accept-tool-changes");
});
