import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { escapeRegExp } from "../../src/util/text.js";
import { CLI, REPO } from "../support/project.js";

const PACKAGE = join(dirname(CLI), "..");

const filesIn = (folder) =>
  readdirSync(join(REPO, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** The text of a source file's strings, which is all of it that a user can see. */
function stringsOf(path) {
  const found = [];
  const visit = (node) => {
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))
      found.push(node.text);
    ts.forEachChild(node, visit);
  };
  visit(
    ts.createSourceFile(
      path,
      readFileSync(path, "utf8"),
      ts.ScriptTarget.Latest,
    ),
  );
  return found.join("\n");
}

it("points users to no file that the package lacks", () => {
  // Folders such as src and test are left out, since a user's project has them too.
  const folders = ["docs", "bench", "example", "scripts"].filter(
    (folder) => !existsSync(join(PACKAGE, folder)),
  );
  const pages = readdirSync(join(REPO, "docs")).map(escapeRegExp);
  const pointer = new RegExp(
    String.raw`(?<=^|\\n|[^\w/.-])(\.+/)*((${folders.join("|")})/[\w/-]+\.\w+|${pages.join("|")})`,
    "g",
  );
  expect("See docs/x.md, or ci.md.".match(pointer)).toHaveLength(2);

  const texts = [
    ...filesIn("src")
      .filter((path) => readFileSync(path, "utf8").match(pointer))
      .map((path) => [path, stringsOf(path)]),
    ...["templates", "references"]
      .flatMap(filesIn)
      .map((path) => [path, readFileSync(path, "utf8")]),
  ];
  expect(
    texts.flatMap(([path, text]) =>
      (text.match(pointer) ?? []).map((each) => `${path}: ${each}`),
    ),
  ).toEqual([]);
});
