// Edits the tools that `add` left in the fixtures, then compiles, tests and plays them.
import { beforeAll, describe, expect, it } from "vitest";
import { sampleOf } from "../../fixtures/cases.js";
import {
  compile,
  copyInto,
  makeWorkspace,
  play,
} from "../../fixtures/workspace.js";
import { editIn } from "../../support/edit.js";

// One for each way in which a schema or a flag is written.
const CHOSEN = sampleOf([
  "first-ai-sdk",
  "folder-each",
  "json-manifest",
  "typebox-factories",
  "openai-agents",
]);
const DESCRIPTION = 'Get a "comment", `${as}` it is */ now.';
const INPUT = { id: "c1", author: { name: "Ada" }, sort: "new" };

let workspace, complaints, seen, report;
const results = {};

beforeAll(async () => {
  workspace = makeWorkspace();
  for (const fixture of CHOSEN) {
    const { id, names, hints, holdsDelete } = fixture;
    const root = copyInto(workspace, fixture, ["input", "expected"]);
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
  complaints = await compile(workspace);
  seen = await play(workspace, jobs);
  report = await workspace.vitest(".test.ts");
}, 600_000);

it("leaves code that compiles", () => {
  expect(complaints).toEqual([]);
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
