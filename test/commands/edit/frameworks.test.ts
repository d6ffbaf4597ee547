// Edits the tools that `add` left in the fixtures, then compiles, tests and plays them.
// EDIT_ALL=1 takes every fixture.
import fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { CASES } from "../../fixtures/cases.js";
import { editIn } from "../../support/edit.js";
import { makeFolder, node, REPO } from "../../support/project.js";

const FRAMEWORKS = join(REPO, "test/frameworks");
// One for each way in which a schema or a flag is written.
const USUAL = [
  "first-ai-sdk",
  "folder-each",
  "json-manifest",
  "typebox-factories",
  "openai-agents",
];
const CHOSEN = CASES.filter(({ id, folder }) =>
  process.env.EDIT_ALL ? id === folder : USUAL.includes(id),
);
const DESCRIPTION = 'Get a "comment", `${as}` it is */ now.';
const INPUT = { id: "c1", author: { name: "Ada" }, sort: "new" };

let workspace, complaints, seen, report;
const results = {};

beforeAll(async () => {
  workspace = makeFolder({
    "package.json": { private: true },
    "tsconfig.json": {
      compilerOptions: {
        module: "NodeNext",
        types: ["node", "mocha"],
        noEmit: true,
        skipLibCheck: true,
        strict: true,
        noUnusedLocals: true,
      },
    },
  });
  const link = (set, to) =>
    fs.symlinkSync(
      join(FRAMEWORKS, set, "node_modules"),
      join(to, "node_modules"),
    );
  link(".", workspace.root);
  for (const { id, names, packages, hints, holdsDelete } of CHOSEN) {
    const root = workspace.path(id);
    for (const layer of ["input", "expected"])
      fs.cpSync(join(REPO, "test/fixtures", id, layer), root, {
        recursive: true,
      });
    link(packages, root);
    results[id] = await editIn({ root }, names[0], {
      description: DESCRIPTION,
      params: ["author.name:string:Who wrote it", "sort?:enum(old|new):Order"],
      removeParams: ["depth"],
      ...(holdsDelete ? { destructive: true } : hints && { readOnly: false }),
    });
  }
  const jobs = CHOSEN.map(({ id, host, entry, names }) => ({
    key: id,
    root: workspace.path(id),
    host,
    entry,
    env: { WIKI_TOKEN: "token" },
    call: { id: "call_0", name: names[0], input: INPUT },
  }));
  workspace.write("jobs.json", jobs);
  const files = ["jobs.json", "seen.json"].map(workspace.path);
  const { status, stderr } = await node(
    ["--import=tsx", join(FRAMEWORKS, "hosts/main.ts"), ...files],
    {
      cwd: REPO,
      env: {
        MASTRA_TELEMETRY_DISABLED: "1",
        OPENAI_AGENTS_DISABLE_TRACING: "1",
      },
    },
  );
  if (status !== 0) throw new Error(stderr);
  seen = JSON.parse(workspace.read("seen.json"));
  complaints = await workspace.typecheck();
  report = await workspace.vitest(".test.ts");
}, 600_000);

it("leaves code that compiles", () => {
  expect(complaints).toBe("");
});

describe.each(CHOSEN)("$id", (fixture) => {
  const { id, names, hints, holdsDelete, hasLoop, hasTests, runner } = fixture;

  it("offers the tool as it was edited, and runs its body", () => {
    expect(results[id]).toMatchObject({ status: 0 });
    const { crash, offered, answer, beforeApproval } = seen[id];
    expect(crash).toBeUndefined();
    const tool = offered.find(({ name }) => name === names[0]);
    expect(tool.description).toBe(DESCRIPTION);
    const { properties, required } = tool.schema;
    expect(Object.keys(properties)).toEqual(["id", "author", "sort"]);
    expect(properties.author.properties.name.description).toBe("Who wrote it");
    expect(required).toContain("author");
    if (hints) expect(tool.annotations.readOnlyHint).toBe(false);
    expect(beforeApproval !== undefined).toBe(holdsDelete);
    if (hasLoop)
      expect(answer).toContain(`${names[0]} is not implemented yet.`);
  });

  if (hasTests && !runner && !fixture.entry.endsWith(".js"))
    it("keeps its tests passing", () => {
      const statuses = report.testResults
        .filter(({ name }) => name.startsWith(`${workspace.path(id)}/`))
        .map(({ status }) => status);
      expect(new Set(statuses)).toEqual(new Set(["passed"]));
    });
});
