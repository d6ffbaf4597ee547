import fs from "node:fs";
import { join } from "node:path";
import { check as isFormatted } from "prettier";
import { beforeAll, describe, expect, it } from "vitest";
import { renameTool } from "../../../src/index.js";
import { CASES } from "../../fixtures/cases.js";
import { makeFolder, node, REPO } from "../../support/project.js";

const FRAMEWORKS = join(REPO, "test/frameworks");
const SHAPES = CASES.filter(({ id, folder }) => id === folder);

// One folder holds every shape, so that the compiler and the frameworks start only once.
const renamed = {};
let complaints, seen;

beforeAll(async () => {
  const workspace = makeFolder({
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
  const link = (folder, set) =>
    fs.symlinkSync(
      join(FRAMEWORKS, set, "node_modules"),
      workspace.path(join(folder, "node_modules")),
    );
  link(".", ".");
  for (const { id, packages } of SHAPES) {
    // What `add` writes, laid over what it was given.
    for (const part of ["input", "expected"])
      fs.cpSync(join(REPO, "test/fixtures", id, part), workspace.path(id), {
        recursive: true,
      });
    link(id, packages);
  }
  const before = workspace.snapshot();
  const renameAll = async (direction) => {
    for (const { id, names } of SHAPES) {
      const [name, newName] = direction([names[0], newNameOf(names[0])]);
      const result = await renameTool({
        name,
        newName,
        cwd: workspace.path(id),
      });
      renamed[id] = { results: [...(renamed[id]?.results ?? []), result] };
    }
    return workspace.snapshot();
  };
  const after = await renameAll((pair) => pair);
  [complaints, seen] = [await workspace.typecheck(), await play(workspace)];
  const back = await renameAll((pair) => pair.toReversed());
  for (const { id } of SHAPES)
    for (const [key, files] of Object.entries({ before, after, back }))
      renamed[id][key] = Object.fromEntries(
        Object.entries(files).filter(([path]) => path.startsWith(`${id}/`)),
      );
}, 300_000);

function newNameOf(name) {
  return name
    .replace("get", "read")
    .replace("comment", "thread")
    .replace("Comment", "Thread");
}

async function play(workspace) {
  const jobs = SHAPES.map(({ id, host, entry, names }) => ({
    key: id,
    root: workspace.path(id),
    host,
    entry,
    env: { WIKI_TOKEN: "token" },
    call: {
      id: "call",
      name: newNameOf(names[0]),
      input: { id: "c1", depth: 2 },
    },
  }));
  workspace.write("jobs.json", jobs);
  const { status, stderr } = await node(
    [
      "--import=tsx",
      join(FRAMEWORKS, "hosts/main.ts"),
      ...["jobs.json", "seen.json"].map(workspace.path),
    ],
    {
      cwd: REPO,
      env: {
        MASTRA_TELEMETRY_DISABLED: "1",
        OPENAI_AGENTS_DISABLE_TRACING: "1",
        LANGSMITH_TRACING: "false",
        LANGCHAIN_TRACING_V2: "false",
      },
    },
  );
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(workspace.read("seen.json"));
}

it("leaves every shape compiling", () => {
  expect(complaints).toBe("");
});

describe.each(SHAPES)("$id", ({ id, names: [name], hasLoop }) => {
  it("has no trace of the old name, and is still formatted", async () => {
    const { results, before, after } = renamed[id];
    expect(results.map(({ error }) => error?.message)).toEqual([
      undefined,
      undefined,
    ]);
    const traces = Object.entries(after).flatMap(
      (file) => file.join("\n").match(/.*get.?comment.*/gi) ?? [],
    );
    expect(traces).toEqual([]);
    if (`${id}/.prettierrc` in before)
      for (const [filepath, text] of Object.entries(after))
        if (text && text !== before[filepath])
          expect(await isFormatted(text, { filepath }), filepath).toBe(true);
  });

  it("is offered and called by the new name only", () => {
    const { crash, offered, answer } = seen[id];
    expect(crash).toBeUndefined();
    expect(offered.map((tool) => tool.name)).toContain(newNameOf(name));
    expect(offered.map((tool) => tool.name)).not.toContain(name);
    if (hasLoop)
      expect(answer).toContain(`${newNameOf(name)} is not implemented yet.`);
  });

  it("has the same bytes once it is renamed back", () => {
    expect(renamed[id].back).toEqual(renamed[id].before);
  });
});
