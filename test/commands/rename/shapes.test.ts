import { check as isFormatted } from "prettier";
import { beforeAll, describe, expect, it } from "vitest";
import { renameTool } from "../../../src/index.js";
import { CASES } from "../../fixtures/cases.js";
import {
  compile,
  copyInto,
  makeWorkspace,
  play,
} from "../../fixtures/workspace.js";

const SHAPES = CASES.filter(({ id, folder }) => id === folder);

const renamed = {};
let complaints, seen;

beforeAll(async () => {
  const workspace = makeWorkspace();
  for (const shape of SHAPES) copyInto(workspace, shape, ["input", "expected"]);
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
  [complaints, seen] = [await compile(workspace), await playAll(workspace)];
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

function playAll(workspace) {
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
  return play(workspace, jobs);
}

it("leaves every shape compiling", () => {
  expect(complaints).toEqual([]);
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
