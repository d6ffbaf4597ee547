import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import { type JsonSchema, misfit } from "../../model/json-schema.js";
import { formatLike } from "../edit/insert-beside.js";
import { following } from "../edit/insert-statements.js";
import { applyEdits, type Edit } from "../edit/splice.js";
import { hasGapAbove } from "../edit/trivia.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  keyOf,
  lastName,
  rootOf,
  stringOf,
} from "../syntax/nodes.js";
import { parseSource } from "../syntax/parse.js";
import { evaluatorOf } from "../values/evaluator.js";
import { jsonOf } from "../zod/notes.js";
import { addMembers, inline, removeMembers, replaceText } from "./members.js";
import type { Subject } from "./subject.js";

const APPROVAL_CASE = "does not run without approval";

/** The cases of a test file, by title. */
function casesIn(file: Node): Map<string, Node> {
  return new Map(
    descendantsOf(file, SyntaxKind.ExpressionStatement).flatMap((statement) => {
      const call = statement.getExpression();
      const title =
        Node.isCallExpression(call) &&
        /^(it|test)$/.test(rootOf(call).getText()) &&
        stringOf(call.getArguments()[0]);
      return title ? [[title, statement] as const] : [];
    }),
  );
}

const isTodo = (statement: Node): boolean =>
  /^\w+\.todo\(/.test(statement.getText());

/**
 * Brings a guarded tool's test from what `add` writes for it as it was, to what
 * it writes for it now. Returns whether the test has the approval case.
 */
export async function reviseCases(
  subject: Subject,
  path: string,
  rendered: { before: string; after: string; inputSchema: JsonSchema },
): Promise<boolean> {
  const { project, style } = subject;
  const own = (): Map<string, Node> => casesIn(sourcesOf(project).get(path));
  const had = casesIn(parseSource(path, rendered.before));
  const wanted = casesIn(parseSource(path, rendered.after));
  const titles = [...wanted.keys()];
  for (const [title, statement] of wanted) {
    const cases = own();
    const isNew = !had.has(title) && !cases.has(title);
    const above = titles
      .slice(0, titles.indexOf(title))
      .flatMap((each) => cases.get(each) ?? []);
    const todos = [...cases.values()].filter(isTodo);
    // A test with no to-do left is finished, and gets none.
    const model = isTodo(statement)
      ? (above.findLast(isTodo) ?? todos[0])
      : (above.at(-1) ?? [...cases.values()][0]);
    if (!isNew || !model) continue;
    const callee = /^\w+/.exec(model.getText())?.[0] ?? "it";
    const code = await formatLike(
      model,
      statement.getText().replace(/^\w+/, callee),
      style,
    );
    const isApart = !isTodo(statement) && hasGapAbove(statement);
    applyEdits(project, [
      {
        container: model.getParentOrThrow(),
        splices: [following(model, [code], isApart)],
        added: 1,
      },
    ]);
  }

  const gone = [...own()].filter(
    ([title, statement]) =>
      had.has(title) &&
      !wanted.has(title) &&
      (isTodo(statement) || title === APPROVAL_CASE),
  );
  applyEdits(project, removeMembers(gone.map(([, statement]) => statement)));
  const [present, fresh] = [own(), wanted].map((each) =>
    each.get(APPROVAL_CASE),
  );
  if (present && fresh)
    applyEdits(
      project,
      await mendApprovalCase(subject, present, fresh, rendered.inputSchema),
    );
  return present !== undefined;
}

/** The call must get as far as the approval: with an input that fits, and past every hook. */
async function mendApprovalCase(
  { project, style }: Subject,
  present: Node,
  fresh: Node,
  inputSchema: JsonSchema,
): Promise<Edit[]> {
  const given = (method: string): (Node | undefined)[] =>
    [present, fresh].map(
      (statement) =>
        descendantsOf(statement, SyntaxKind.CallExpression)
          .find(
            (call: CallExpression) => lastName(call.getExpression()) === method,
          )
          ?.getArguments()[0],
    );
  const edits: Edit[] = [];
  const [input, sample] = given("run");
  const value = input && jsonOf(evaluatorOf(project).evaluate(input));
  if (input && sample && value !== undefined && misfit(value, inputSchema))
    edits.push(
      replaceText(input, await inline(sample.getText(), input, style)),
    );

  const [standIns, needed] = given("with").filter(
    Node.isObjectLiteralExpression,
  );
  const missing = needed
    ?.getProperties()
    .filter((each) => !standIns?.getProperty(keyOf(each) ?? ""));
  if (standIns && missing?.length) {
    const codes = missing.map((each) => each.getText());
    const after = standIns.getProperties().at(-2);
    edits.push(await addMembers(standIns, codes, style, after));
  }
  return edits;
}
