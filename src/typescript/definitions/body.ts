import { Node, SyntaxKind } from "ts-morph";
import type { GuardedTool, Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { nodeAt } from "../modules/sources.js";
import { isLogged } from "../syntax/dropped.js";
import { descendantsOf, isFunction, stringOf } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { evaluatorOf } from "../values/evaluator.js";
import { constantOf, itemsOf } from "../values/value.js";
import { jsonOf } from "../zod/notes.js";

/** The parts of a guarded tool that are in no contract. What source does not show is `undefined`. */
export function settingsOf(
  project: Project,
  { source }: GuardedTool,
): { timeoutMs: unknown; exampleInputs: unknown[] } {
  const evaluator = evaluatorOf(project);
  evaluator.refill();
  const [given] = nodeAt(project, source.definition)
    .asKindOrThrow(SyntaxKind.CallExpression)
    .getArguments();
  const definition = evaluator.evaluate(given);
  return {
    timeoutMs: constantOf(evaluator.member(definition, "timeoutMs")),
    exampleInputs: itemsOf(evaluator.member(definition, "examples")).items.map(
      (each) => jsonOf(evaluator.member(each, "input")),
    ),
  };
}

const TEXTS = [
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.TemplateHead,
  SyntaxKind.TemplateMiddle,
  SyntaxKind.TemplateTail,
] as const;

const MARKER = /\b(TODO|FIXME|TBD)\b/;
const PHRASE = /(not[ _]?(yet )?|un)implemented|implement me|^todo$/i;
const DOES_NO_WORK =
  /^(return\b\s*)?((undefined)?;?$|Promise\.reject\()|^throw\b/;

/** Whether a handler, or a branch of one, does no work, or always ends by saying that it is unfinished. */
export function isUnfinished(handler: Node): boolean {
  const body = isFunction(handler) ? handler.getBody() : handler;
  if (!body) return false;
  const statements = Node.isStatemented(body) ? body.getStatements() : [body];
  const [first, second] = statements;
  // An empty `case` falls through to the next.
  if (!first) return isFunction(handler);
  if (!second) {
    if (Node.isBlock(first)) return isUnfinished(first);
    const result = Node.isReturnStatement(first)
      ? first.getExpression()
      : first;
    return (
      DOES_NO_WORK.test(first.getText()) || saysUnfinished(stringOf(result))
    );
  }
  const thrown = statements.find(Node.isThrowStatement);
  // After a return of anything but a refusal, the throw ends only some calls.
  return (
    thrown !== undefined &&
    descendantsOf(thrown, [SyntaxKind.Identifier, ...TEXTS]).some((each) =>
      saysUnfinished(stringOf(each) ?? each.getText()),
    ) &&
    descendantsOf(body, SyntaxKind.ReturnStatement).every(
      (exit) =>
        exit.getStart() > thrown.getStart() ||
        /error|denied/i.test(exit.getText()),
    )
  );
}

function saysUnfinished(text = ""): boolean {
  return MARKER.test(text) || PHRASE.test(text);
}

/** The texts in a handler that match, and that are not for a log. */
export function textsIn(
  handler: Node,
  pattern: RegExp,
): { text: string; at: Span }[] {
  if (handler.getText().search(pattern) < 0) return [];
  return descendantsOf(handler, TEXTS)
    .filter(
      (each) => each.getLiteralText().search(pattern) >= 0 && !isLogged(each),
    )
    .map((each) => ({ text: each.getLiteralText(), at: spanOf(each) }));
}
