import fs from "node:fs";
import { expect, it } from "vitest";
import { CLI, makeFolder, node } from "../support/project.js";

async function setUp() {
  const home = makeFolder();
  const folder = home.path("create-agent-tool");
  const help = (env = {}) =>
    node([CLI, "--help"], { env: { XDG_CACHE_HOME: home.root, ...env } });
  const files = () => fs.readdirSync(folder).map((name) => `${folder}/${name}`);
  return {
    home,
    folder,
    help,
    files,
    expected: await help({ AGENT_TOOL_NO_CACHE: "1" }),
  };
}

it("is optional, private to the user, and reused", async () => {
  const { folder, help, files, expected } = await setUp();
  expect([expected.status, fs.existsSync(folder)]).toEqual([0, false]);
  expect(await help()).toEqual(expected);
  for (const path of [folder, ...files()])
    expect(fs.statSync(path).mode & 0o077).toBe(0);
  // The next run adds what it compiled.
  expect(await help()).toEqual(expected);
  const inodes = () => files().map((file) => fs.statSync(file).ino);
  const first = inodes();
  expect(await help()).toEqual(expected);
  expect(inodes()).toEqual(first);
});

it.each([
  ["emptied", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  [
    "overwritten in the middle",
    (bytes) =>
      Buffer.from(bytes).fill(0xff, bytes.length >> 1, bytes.length - 8),
  ],
  ["another chunk's", (_bytes, other) => other],
])("is harmless, and mended, when each entry is %s", async (_title, damage) => {
  const { help, files, expected } = await setUp();
  await help();
  const sound = files().map((file) => fs.readFileSync(file));
  const damaged = sound.map((bytes, at) => damage(bytes, sound.at(at - 1)));
  files().forEach((file, at) => fs.writeFileSync(file, damaged[at]));
  expect(await help()).toEqual(expected);
  files().forEach((file, at) =>
    expect(fs.readFileSync(file).equals(damaged[at])).toBe(false),
  );
});

it("is not used in a folder that others can write to, or that cannot be made", async () => {
  const { home, folder, help, files, expected } = await setUp();
  fs.mkdirSync(folder);
  fs.chmodSync(folder, 0o777);
  expect([await help(), files()]).toEqual([expected, []]);
  home.write("file", "");
  expect(await help({ XDG_CACHE_HOME: home.path("file") })).toEqual(expected);
});
