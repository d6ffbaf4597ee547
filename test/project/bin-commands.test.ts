import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, it } from "vitest";
import { init } from "../../src/commands/init.js";
import { ownVersion } from "../../src/util/assets.js";
import { makeFolder, run } from "../support/project.js";

const CLI = "create-agent-tool";
const RELEASE = `${CLI}@${ownVersion()}`;
const DEPENDS = { devDependencies: { [CLI]: "*" } };
const BERRY = { "yarn.lock": "", ".yarnrc.yml": "" };

/** What the skill puts before each command. */
async function prefixIn(folder, app = ".") {
  await init({ skill: true, cwd: folder.path(app) });
  const skill = folder.read(`${app}/.claude/skills/${CLI}/SKILL.md`);
  return /^(.*) add desk_list_replies/m.exec(skill)[1];
}

// Each passed on its flags, stdout and exit code under npm 11, pnpm 9 and 12,
// Yarn 1.22 and 4, Bun 1.5 and Deno 2.9. Try a new one there before pinning it.
it.each([
  [{ "package-lock.json": "{}" }, "npx", "npx", "npx"],
  [{ "pnpm-lock.yaml": "" }, "pnpm dlx", "pnpm exec", "pnpm exec"],
  [{ "yarn.lock": "" }, "npx", "yarn --silent run", "yarn --silent run"],
  [BERRY, "yarn dlx --quiet", "yarn exec", "yarn run -T"],
  [{ "bun.lock": "" }, "bun x", "bun x", "bun x"],
  [{ "deno.lock": "{}" }, "deno x", "deno task --eval", "deno task --eval"],
])("runs the CLI beside %j", async (files, fetched, own, inherited) => {
  const withManifest = (manifest, more = {}) =>
    makeFolder({ ...files, "package.json": manifest, ...more });
  const workspace = withManifest(
    { ...DEPENDS, workspaces: ["app"] },
    { "app/package.json": {} },
  );
  expect(await prefixIn(withManifest({}))).toBe(`${fetched} ${RELEASE}`);
  expect(await prefixIn(withManifest(DEPENDS))).toBe(`${own} ${CLI}`);
  expect(await prefixIn(workspace, "app")).toBe(`${inherited} ${CLI}`);
});

it.each([
  ["package-lock.json", () => ({ npx: ["npx"] })],
  [
    "yarn.lock",
    () => ({
      yarn: [
        process.execPath,
        createRequire(import.meta.url).resolve("yarn/bin/yarn.js"),
      ],
    }),
  ],
])("passes every flag through the manager of %s", async (lock, programs) => {
  const bin = `node_modules/.bin/${CLI}`;
  const project = makeFolder({
    [lock]: "",
    "package.json": DEPENDS,
    [bin]: `#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)));\nprocess.exitCode = 7;\n`,
  });
  chmodSync(project.path(bin), 0o755);
  const [name, ...words] = (await prefixIn(project)).split(" ");
  const [program, ...first] = programs()[name];
  const args = ["remove", "a", "--dry-run", "--json", "--cwd", ".", "it's $5"];
  expect(
    await run(program, [...first, ...words, ...args], { cwd: project.root }),
  ).toMatchObject({ status: 7, stdout: `${JSON.stringify(args)}\n` });
});

it("names the project's own tsc", async () => {
  const project = makeFolder({ ...BERRY, "package.json": {}, "index.js": "" });
  await expect(init({ cwd: project.root })).rejects.toMatchObject({
    hint: expect.stringMatching(/ && yarn exec tsc --init$/),
  });
});
