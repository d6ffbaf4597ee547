import { Node } from "ts-morph";
import { folded } from "../../model/renaming.js";
import type { Piece } from "../footprint/footprint.js";
import { declaredBy } from "../footprint/pieces.js";
import { ownValue, slotsOf } from "../footprint/slots.js";
import { referencesOf } from "../modules/references.js";
import { isGuardName } from "../syntax/guards.js";
import {
  declaredName,
  type FunctionNode,
  holderOf,
  isFunction,
  isInvocation,
  isWithin,
  returnsOf,
} from "../syntax/nodes.js";
import type { Cloning } from "./request.js";

/** A `factory` makes or registers the tool, `work` becomes a stub, and a `helper` is copied as it is. */
type FunctionRole = "factory" | "work" | "helper";

const TAKES_CALLBACK =
  /\.(map|flatMap|filter|some|every|find|forEach|then|catch)$/;

/** `callers` are the functions whose own role waits on this one's. */
export function roleOf(
  cloning: Cloning,
  fn: FunctionNode,
  callers: readonly Node[] = [],
): FunctionRole {
  const { sibling } = cloning;
  const piece = sibling.pieceAround(fn);
  if (!piece || Node.isConstructorDeclaration(fn)) return "helper";
  if (
    piece.role === "dependency" &&
    isGuardName(declaredName(fn)) &&
    !isHandler(cloning, fn)
  )
    return "helper";
  if (makesTool(cloning, fn, piece)) return "factory";
  const holder = fn.getParent();
  if (
    Node.isCallExpression(holder) &&
    TAKES_CALLBACK.test(holder.getExpression().getText())
  )
    return "helper";
  // A stub there would throw as the app starts.
  if (!runsAtStart(cloning, fn, piece, callers)) return "work";
  return returnsOf(fn).some((each) => isFunction(ownValue(sibling, each)))
    ? "factory"
    : "helper";
}

/** The code in a piece that leads to the tool: its definition, its registration, and their uses. */
export function leadsIn(
  { sibling }: Cloning,
  piece: Piece | undefined,
): Node[] {
  return [
    sibling.definition,
    ...[slotsOf(sibling).registration].filter((node) => node !== undefined),
    ...(piece?.of ? declaredBy(piece.of) : []).flatMap((each) =>
      referencesOf(sibling.project)
        .to(each)
        .map(({ node }) => node),
    ),
  ];
}

function makesTool(cloning: Cloning, fn: FunctionNode, piece: Piece): boolean {
  const { sibling, printer } = cloning;
  if (Node.isSourceFile(sibling.definition)) return false;
  const givesSchema =
    piece.role === "dependency" &&
    returnsOf(fn).some((each) => printer.isReplaced(ownValue(sibling, each)));
  const isOwnUse =
    piece.role === "use" &&
    declaredBy(piece.node).length > 0 &&
    functionsAround(fn, piece).length === 0;
  return (
    givesSchema ||
    leadsIn(cloning, isOwnUse ? piece : undefined).some((each) =>
      isWithin(each, fn),
    )
  );
}

/** Whether the code that makes or registers the tool calls it, where no model's call has come in. */
function runsAtStart(
  cloning: Cloning,
  fn: FunctionNode,
  piece: Piece,
  callers: readonly Node[],
): boolean {
  const { sibling } = cloning;
  if (
    piece.role !== "dependency" ||
    callers.includes(fn) ||
    functionsAround(fn, piece).length > 0
  )
    return false;
  const [declaration] = declaredBy(piece.node);
  const uses = declaration ? referencesOf(sibling.project).to(declaration) : [];
  return uses.some(({ node }) => {
    const call = holderOf(node);
    const around = sibling.pieceAround(node);
    return (
      isInvocation(call) &&
      ownValue(sibling, call.getExpression()) === fn &&
      around !== undefined &&
      around.role !== "branch" &&
      functionsAround(call, around).every((each) => {
        const role = roleOf(cloning, each, [...callers, fn]);
        return (
          role === "factory" ||
          (role === "helper" &&
            !isGuardName(declaredName(each)) &&
            functionsAround(each, around).length === 0)
        );
      })
    );
  });
}

function functionsAround(node: Node, piece: Piece): FunctionNode[] {
  return node
    .getAncestors()
    .filter(isFunction)
    .filter((each) => isWithin(each, piece.node));
}

function isHandler({ sibling }: Cloning, fn: Node): boolean {
  return (
    slotsOf(sibling).all.some(
      ({ field, value }) =>
        field === "handler" && ownValue(sibling, value) === fn,
    ) || folded(declaredName(fn) ?? "").includes(folded(sibling.name))
  );
}
