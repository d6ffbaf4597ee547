import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Node, Project, SyntaxKind } from "ts-morph";
import { expect, it } from "vitest";
import { REPO } from "../support/project.js";

const MAKER = /\b(invalid|refused)\b/;
const project = new Project({ useInMemoryFileSystem: true });

/** A computed code comes back as its source text, which no page has. */
function valuesOf(node) {
  if (Node.isStringLiteral(node)) return [node.getLiteralText()];
  if (Node.isConditionalExpression(node))
    return [node.getWhenTrue(), node.getWhenFalse()].flatMap(valuesOf);
  // This only passes on a code that is written elsewhere.
  return !node || /^(\w+\.)*code$/.test(node.getText()) ? [] : [node.getText()];
}

/** The codes given to `invalid` and `refused`, to a helper around them, or in a problem's literal. */
function codesIn(text) {
  const file = project.createSourceFile("a.ts", text, { overwrite: true });
  const calls = file.getDescendantsOfKind(SyntaxKind.CallExpression);
  const given = (isCallee, at) =>
    calls
      .filter((call) => isCallee(call.getExpression()))
      .map((call) => call.getArguments()[at]);
  const direct = given(
    (callee) =>
      (Node.isIdentifier(callee) || Node.isParenthesizedExpression(callee)) &&
      MAKER.test(callee.getText()),
    0,
  );
  const helped = file
    .getDescendantsOfKind(SyntaxKind.Parameter)
    .filter(
      (each) =>
        each.getName() === "code" &&
        /\b(invalid|refused)\(\s*code,/.test(each.getParent().getText()),
    )
    .flatMap((parameter) => {
      const helper = parameter.getParent();
      const name = (
        Node.isArrowFunction(helper) ? helper.getParent() : helper
      ).getName();
      const at = helper.getParameters().indexOf(parameter);
      return [
        parameter.getInitializer(),
        ...given((callee) => callee.getText() === name, at),
      ];
    });
  const literal = file
    .getDescendantsOfKind(SyntaxKind.ObjectLiteralExpression)
    .filter((each) => each.getProperty("hint"))
    .map((each) => each.getProperty("code")?.getInitializer());
  return [...direct, ...helped, ...literal].flatMap(valuesOf);
}

it("documents every error code, and no other", () => {
  const codes = readdirSync(join(REPO, "src"), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(join(REPO, "src", path), "utf8"))
    .filter((text) => /\b(invalid|refused)\)?\(|UserError\(/.test(text))
    .flatMap(codesIn);
  const page = readFileSync(join(REPO, "docs/errors.md"), "utf8");
  expect(page.match(/(?<=^\| `)\w+/gm).sort()).toEqual(
    [...new Set(codes)].sort(),
  );
});
