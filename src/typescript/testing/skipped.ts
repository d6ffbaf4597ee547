import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, rootOf } from "../syntax/nodes.js";

const BLOCK = /^[xf]?(describe|suite|context|it|test|specify)$/;
const CASE = /^f?(it|test|specify)$/;
const SKIPS = /^x|\.(skip|todo)\b|\.(skipIf\(true|runIf\(false)\)/;
const SKIP_OPTION = /^\{[^]*\b(skip|todo):\s*(true|["'`])/;
// A `todo` with only a title, as `add` writes one, turns nothing off.
const MAY_SKIP =
  /\b(skip|runIf|x(describe|it|test)|todo(?!\("[^"]*"\)|\('[^']*'\)))|\/\*(?!\*)/;
const COMMENTED_OUT = /^\s*(\/\/|\/\*)\s*(describe|it|test)\(/m;
const LIVE_CASE = /^\s*(it|test)(\.each)?\(/m;

/** Whether a test file never runs, or names any of `words` only in what it skips. */
export function skipsIn(
  project: Project,
  path: string,
): (words: readonly string[]) => boolean {
  const text = project.draft.text(path);
  if (LIVE_CASE.test(text) && !MAY_SKIP.test(text)) return () => false;
  const file = sourcesOf(project).get(path);
  const blocks = descendantsOf(file, SyntaxKind.CallExpression).filter((call) =>
    BLOCK.test(rootOf(call).getText()),
  );
  const skipped = new Set<Node>(
    blocks.filter(
      (call) =>
        SKIPS.test(call.getExpression().getText()) ||
        call
          .getArguments()
          .some(
            (each) =>
              Node.isObjectLiteralExpression(each) &&
              SKIP_OPTION.test(each.getText()),
          ),
    ),
  );
  const isSkipped = (node: Node): boolean =>
    [node, ...node.getAncestors()].some((each) => skipped.has(each));
  const live = blocks.filter((call) => !isSkipped(call));
  // A live `describe` with no case of its own may call a helper that has some.
  const cases = blocks.filter((call) => CASE.test(rootOf(call).getText()));
  if (
    live.length === 0
      ? blocks.length > 0 || COMMENTED_OUT.test(text)
      : cases.length > 0 && cases.every(isSkipped)
  )
    return () => true;
  const mentions = descendantsOf(file, [
    SyntaxKind.Identifier,
    SyntaxKind.StringLiteral,
  ]).filter(
    (each) => !each.getFirstAncestorByKind(SyntaxKind.ImportDeclaration),
  );
  return (words) => {
    const own = mentions.filter(({ compilerNode }) =>
      words.includes(compilerNode.text),
    );
    return own.length > 0 && own.every(isSkipped);
  };
}
