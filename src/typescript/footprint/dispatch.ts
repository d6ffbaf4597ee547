import { Node, SyntaxKind } from "ts-morph";
import type { Span } from "../../model/contract.js";
import { readersOf, referencesOf } from "../modules/references.js";
import { holderOf, isFunction, returnsOf, unwrap } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import type { Footprint } from "./footprint.js";
import { containerOf, declaredBy, membersAround } from "./pieces.js";

/** Where code runs this very tool on whatever call the model made. */
export function directDispatchOf(tool: Footprint): Span | undefined {
  const use = tool.strays.find(takesAnyCall) ?? takenByPosition(tool)[0];
  return use && spanOf(use);
}

function takesAnyCall(use: Node): boolean {
  const call = use.getParent()?.getParent();
  const isChosen = use
    .getAncestors()
    .some(
      (up) =>
        (Node.isIfStatement(up) || Node.isSwitchStatement(up)) &&
        /\bname\b/i.test(up.getExpression().getText()),
    );
  return (
    Node.isCallExpression(call) &&
    !isChosen &&
    // A key such as `toolCallId:` passes nothing of a model's.
    call
      .getArguments()
      .some((each) => /tool_?call(?!\w*:)/i.test(each.getText()))
  );
}

/** Each `tools[0]` on a list that holds this tool alone. */
function takenByPosition({ project, pieces }: Footprint): Node[] {
  const throughCall = (use: Node): Node[] => {
    const call = holderOf(use)?.asKind(SyntaxKind.CallExpression);
    const variable = call && holderOf(call);
    return Node.isVariableDeclaration(variable)
      ? readersOf(variable)
      : [call ?? use];
  };
  return pieces
    .map(({ node }) => containerOf(node))
    .filter(
      (list) =>
        Node.isArrayLiteralExpression(list) && list.getElements().length === 1,
    )
    .flatMap((list) => membersAround(giverOf(list) ?? list).slice(0, 1))
    .flatMap(declaredBy)
    .flatMap((declaration) => referencesOf(project).to(declaration))
    .flatMap(({ node }) => throughCall(node))
    .filter(
      (use) =>
        holderOf(use)
          ?.asKind(SyntaxKind.ElementAccessExpression)
          ?.getArgumentExpression()
          ?.getText() === "0",
    );
}

/** The function that returns a value. */
function giverOf(value: Node): Node | undefined {
  const fn = value.getFirstAncestor(isFunction);
  return fn && returnsOf(fn).map(unwrap).includes(value) ? fn : undefined;
}
