import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { onDisk } from "../../src/files/disk.js";
import { Draft } from "../../src/files/draft.js";
import { atRevision } from "../../src/files/revision.js";
import { inventoryOf } from "../../src/inventory/inventory.js";
import { openProject } from "../../src/project/project.js";
import { committed, git } from "../support/diff.js";
import { makeRepo, namesOf, serverWith } from "../support/list.js";
import { makeFolder } from "../support/project.js";

const open = ({ root }, source) =>
  openProject({ cwd: root, root }, new Draft(root, source));
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const codeIn = (paths) => paths.filter((path) => path.endsWith(".ts"));

describe("the disk", () => {
  it("honours nested ignore files and negation, with no repo", () => {
    const { root } = makeFolder({
      ".gitignore": "*.gen.ts\n/top.ts\ntmp/\n!tmp/a.ts\n",
      "src/.gitignore": "!kept.gen.ts\nlocal.ts\n",
      ...empty(
        "top.ts",
        "local.ts",
        "kept.gen.ts",
        "tmp/a.ts",
        ".cache/a.ts",
        "node_modules/a.ts",
      ),
      ...empty(
        "src/top.ts",
        "src/local.ts",
        "src/kept.gen.ts",
        "src/lost.gen.ts",
      ),
    });
    expect(codeIn(onDisk(root).list())).toEqual([
      "local.ts",
      "src/kept.gen.ts",
      "src/top.ts",
    ]);
  });

  it("honours the rules above a package, unless they ignore all of it", () => {
    const repo = makeFolder({
      ".git/info/exclude": "mine.ts\n",
      ".gitignore": "/app/gen/\n/tmp/\n",
      ...empty("app/a.ts", "app/mine.ts", "app/gen/a.ts", "tmp/a.ts"),
    });
    expect(onDisk(repo.path("app")).list()).toEqual(["a.ts"]);
    expect(onDisk(repo.path("tmp")).list()).toEqual(["a.ts"]);
  });

  it("passes over a link to a folder above, and one to nothing", () => {
    const repo = makeFolder(empty("src/a.ts"));
    fs.symlinkSync(repo.root, repo.path("src/up"));
    fs.symlinkSync(repo.path("gone.ts"), repo.path("src/b.ts"));
    expect(onDisk(repo.root).list()).toEqual(["src/a.ts"]);
  });

  it("lists what git lists", () => {
    const folders = ["", "a/", "b/", "a/b/", "a/b/a/"];
    const repo = makeFolder(
      empty(...folders.flatMap((each) => [`${each}x.ts`, `${each}y.ts`])),
    );
    git(repo, "init", "-q");
    const patterns =
      "* *.ts x.ts /y.ts a a/ b/ /b b/* a/b */ **/b/x.ts a/**".split(" ");
    const rules = fc.array(
      fc.constantFrom(...patterns.flatMap((each) => [each, `!${each}`])),
      { maxLength: 3 },
    );
    fc.assert(
      fc.property(rules, rules, (top, nested) => {
        repo.write(".gitignore", top.join("\n"));
        repo.write("a/.gitignore", nested.join("\n"));
        const listed = git(repo, "ls-files", "--others", "--exclude-standard");
        expect(onDisk(repo.root).list()).toEqual(
          listed.split("\n").filter(Boolean).sort(),
        );
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("a revision", () => {
  it("gives the commit's files, from a package's folder too", () => {
    const files = {
      "a b.md": "Notes",
      "empty.ts": "",
      "é.ts": "// ü€\r\n",
      "ü.json": "{}",
    };
    const repo = makeFolder({
      "top.ts": "// top",
      "app/node_modules/a.ts": "",
    });
    for (const [path, text] of Object.entries(files))
      repo.write(`app/${path}`, text);
    committed(repo).write("app/é.ts", "// edited");
    repo.write("app/new.ts", "");
    const source = atRevision(repo.path("app"), "HEAD");
    expect(source.list().map((path) => [path, source.read(path)])).toEqual(
      Object.entries(files),
    );
    expect([source.read("../top.ts"), source.read("new.ts")]).toEqual([
      "// top",
      undefined,
    ]);
    expect(source.list("..")).toEqual(
      onDisk(repo.path("app"))
        .list("..")
        .filter((path) => path !== "new.ts")
        .sort(),
    );
    expect(() => atRevision(repo.root, "no-such-branch")).toThrow(
      expect.objectContaining({ code: "unknown_ref", exitCode: 2 }),
    );
  });

  it("has the tools as they were, and checks nothing out", () => {
    const repo = committed(
      makeRepo({
        "src/name.ts": `export const NAME = "before";`,
        "src/server.ts": `import { NAME } from "./name.js"; ${serverWith("kept")} server.tool(NAME, () => {});`,
        "src/gone.ts": serverWith("gone"),
      }),
    );
    repo.edit("src/name.ts", "before", "after");
    repo.write("src/new.ts", serverWith("new"));
    fs.rmSync(repo.path("src/gone.ts"));
    const before = repo.snapshot();
    const namesIn = (source) => namesOf(inventoryOf(open(repo, source))).sort();
    expect(namesIn(atRevision(repo.root, "HEAD"))).toEqual([
      "before",
      "gone",
      "kept",
    ]);
    expect(namesIn(onDisk(repo.root))).toEqual(["after", "kept", "new"]);
    expect(repo.snapshot()).toEqual(before);
  });
});

it("a draft's changes are in the inventory, and not on the disk", () => {
  const repo = makeRepo({ "src/a.ts": serverWith("old") });
  const before = repo.snapshot();
  const project = open(repo);
  expect(namesOf(inventoryOf(project))).toEqual(["old"]);
  for (const [path, text, names] of [
    ["src/b.ts", serverWith("new"), ["old", "new"]],
    ["src/b.ts", serverWith("edited"), ["old", "edited"]],
    ["src/a.ts", undefined, ["edited"]],
  ]) {
    project.draft.write(path, text);
    expect(namesOf(inventoryOf(project))).toEqual(names);
  }
  expect(project.draft.list()).toEqual(["package.json", "src/b.ts"]);
  expect(repo.snapshot()).toEqual(before);
});
