import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { check } from "../../src/commands/check.js";
import { sync } from "../../src/commands/sync.js";
import { importTo, serve } from "../support/import.js";
import { makeFolder, REPO } from "../support/project.js";

const FROZEN = join(REPO, "test/contract/frozen");
const RUNTIME = "src/tools/agent-tool";
const ROOMS = "src/tools/chat-list-rooms.ts";
const POSTS = "src/tools/chat-list-posts.ts";

/** What 0.1.0's `import api.yaml --all` wrote. Both frozen projects have the same runtime. */
function thaw() {
  const project = makeFolder();
  const recursive = true;
  cpSync(join(FROZEN, "0.1.0", RUNTIME), project.path(RUNTIME), { recursive });
  cpSync(join(FROZEN, "0.1.0-imported"), project.root, { recursive });
  symlinkSync(join(REPO, "node_modules"), project.path("node_modules"));
  return project;
}

const errorsIn = async ({ root }) =>
  (await check({ cwd: root })).findings.filter(
    ({ severity }) => severity === "error",
  );

async function call(project, stem, { url }, input) {
  const [tool] = Object.values(
    await import(project.path(`src/tools/${stem}.ts`)),
  );
  return tool.run(input, {
    env: { CHAT_BASE_URL: url, CHAT_TOKEN: "a-token" },
  });
}

it("passes check, and sync brings every tool up to date under its name", async () => {
  const project = thaw();
  const before = project.snapshot();
  expect(await errorsIn(project)).toEqual([]);

  const { left, warnings } = await sync({ cwd: project.root });
  expect(left.findings.filter(({ rule }) => /^import/.test(rule))).toEqual([]);
  expect(warnings.join("\n")).toContain("chat_open_views is kept");
  const after = project.snapshot();
  const toolsIn = (files) =>
    Object.keys(files).filter((path) => path.includes("/chat-"));
  expect(toolsIn(after)).toEqual(toolsIn(before));
  for (const path of ["agent-tools.json", "src/server.ts"])
    expect(after[path]).toBe(before[path]);
  expect((await sync({ cwd: project.root })).changes).toEqual([]);
  expect(await project.typecheck()).toBe("");
  expect(await project.vitest()).toMatchObject({ success: true });

  const server = await serve(() => [200, [], { etag: '"1"' }]);
  await call(project, "chat-list-posts", server, { before: "9" });
  await call(project, "chat-open-views", server, {});
  const file = await call(project, "chat-get-files-by-key", server, {
    key: "a/b",
  });
  expect(file.data.etag).toBe('"1"');
  expect(server.requests.map(({ url }) => url)).toEqual([
    "/posts?before=9",
    "/views.open?token=a-token",
    "/files/a/b",
  ]);
});

it("keeps edited tools as they are, and they run on the new runtime", async () => {
  const project = thaw();
  project.edit(ROOMS, "List rooms.", "List our rooms.");
  project.edit(POSTS, "  call(", "  // Slow on Mondays.\n  call(");
  const edited = [ROOMS, POSTS].map((path) => project.read(path));

  const { changes, withheld } = await sync({ cwd: project.root });
  expect([ROOMS, POSTS].map((path) => project.read(path))).toEqual(edited);
  expect(withheld.map(({ path }) => path)).toEqual(
    expect.arrayContaining([ROOMS, POSTS]),
  );
  expect(changes.map(({ path }) => path)).toContain(`${RUNTIME}/http.ts`);
  expect(await project.typecheck()).toBe("");
  const server = await serve(() => [200, [{ id: "r1" }]]);
  expect(
    (await call(project, "chat-list-rooms", server, {})).data,
  ).toMatchObject({
    items: [{ id: "r1" }],
    next_cursor: "r1",
  });
});

it.each([
  [
    "edited",
    (project) => project.edit(`${RUNTIME}/http.ts`, "10_000", "5_000"),
  ],
  [
    "the team's own",
    (project) =>
      project.edit(
        "agent-tools.json",
        "{",
        `{ "ownedFiles": ["${RUNTIME}/http.ts"],`,
      ),
  ],
])(
  "changes nothing while a file of the runtime is %s",
  async (_state, change) => {
    const project = thaw();
    change(project);
    const { changes, warnings } = await sync({ cwd: project.root });
    expect(changes).toEqual([]);
    expect(warnings.join()).toContain("once the runtime is upgraded");
  },
);

it("keeps the names and the tools when it is imported again", async () => {
  const project = thaw();
  const { imports } = JSON.parse(project.read("agent-tools.json"));
  const { tools, skipped, notes } = await importTo(project, {
    source: "api.yaml",
    all: true,
  });
  expect(tools.map(({ name }) => name)).toEqual(
    Object.keys(imports.chat.tools),
  );
  expect(skipped).toEqual([]);
  expect(notes).toContain("chat_get_events is kept");
  expect(await errorsIn(project)).toEqual([]);
});
