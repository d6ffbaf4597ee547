import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { isRuntimeFile } from "../../project/stamp.js";
import { typesOf } from "../mentions/gate-dependencies.js";
import { sourcesOf } from "../modules/sources.js";
import { layersOf } from "../sites/layers.js";
import type { CustomWrapper } from "../sites/site.js";
import {
  descendantsOf,
  isFunction,
  isSpread,
  keyOf,
  lastName,
  type List,
  membersOf,
  valueOf,
} from "../syntax/nodes.js";

/** What our tools have, so a repo's own type that asks no more of them fits. */
const OUR_FIELDS =
  /^(name|description|inputSchema|run|isReadOnly|isDestructive|isConcurrencySafe)$/;

/**
 * Tells whether a list's entries all go through something of the repo's own.
 * `isNative` says that a framework takes the list, so they are of its type.
 */
export function customWrapperOf(
  project: Project,
  list: List,
  isNative: boolean,
  entries = membersOf(list),
): CustomWrapper | undefined {
  const { trace } = sourcesOf(project);
  const values = entries
    .filter((member) => !isSpread(member))
    .map((member) => trace.value(valueOf(member)));
  const keysOf = (node: Node): string[] =>
    Node.isObjectLiteralExpression(node)
      ? node.getProperties().flatMap((each) => keyOf(each) ?? [])
      : [];
  const all = (test: (value: Node) => boolean): boolean =>
    values.length > 0 && values.every(test);

  if (all((value) => keysOf(value).includes("tool"))) {
    return {
      reason: "wraps each tool in an entry of the repo's own",
      fits: false,
    };
  }
  // A call around a finished tool is no maker: our entry is given it too.
  const unwrapped = (value: Node): Node => {
    const found = layersOf(project, value);
    const isWrapped = found?.layers.length && found.isBare !== isNative;
    return isWrapped ? (found.maker ?? found.core) : value;
  };
  const makers = new Set(
    values.map((value) => makerOf(project, unwrapped(value))),
  );
  const [maker] = makers;
  if (maker && makers.size === 1 && (values.length > 1 || !isNative)) {
    return {
      reason: `makes each tool with the repo's own ${maker}`,
      fits: isNative,
    };
  }
  if (isNative) return undefined;

  const describesOnly = (value: Node): boolean =>
    keysOf(value).some((key) =>
      /^(parameters|input_?schema|function)$/i.test(key),
    ) &&
    !keysOf(value).some((key) =>
      /^(call|run|execute|handler?|invoke|func|fn|callback)$/.test(key),
    ) &&
    !value.getFirstDescendant(isFunction);
  if (all(describesOnly)) {
    return {
      reason: "only describes tools; the code that runs them is kept elsewhere",
      fits: false,
    };
  }
  if (all(isFunction))
    return {
      reason: "holds plain functions, which custom code calls",
      fits: false,
    };
  const type = foreignTypeOf(project, list);
  return type === undefined
    ? undefined
    : { reason: `holds the repo's own type ${type}`, fits: false };
}

/** The repo's function or base class that a tool is made with. */
function makerOf(project: Project, value: Node): string | undefined {
  const { trace } = sourcesOf(project);
  const isMade = Node.isCallExpression(value) || Node.isNewExpression(value);
  const callee = isMade ? value.getExpression() : value;
  let maker: Node = trace.value(callee);

  if (isMade && isFunction(maker)) return `${lastName(callee)}()`;
  for (let hops = 0; Node.isClassDeclaration(maker) && hops < 10; hops++) {
    const parent: Node | undefined = maker.getExtends()?.getExpression();
    const base: Node | undefined = parent && trace.value(parent);
    if (!Node.isClassDeclaration(base))
      return hops > 0 || !parent ? `class ${maker.getName()}` : undefined;
    maker = base;
  }
  return undefined;
}

/** The name of the list's declared type, if it asks for more than our tools have. */
function foreignTypeOf(project: Project, list: List): string | undefined {
  return typesOf(list)
    .flatMap((type) => descendantsOf(type, SyntaxKind.Identifier))
    .find((name) => {
      const declaration = sourcesOf(project).trace.declaration(name);
      if (
        !declaration ||
        isRuntimeFile(declaration.getSourceFile().getFullText())
      )
        return false;
      const body = Node.isTypeAliasDeclaration(declaration)
        ? declaration.getTypeNode()
        : declaration;
      if (!Node.isInterfaceDeclaration(body) && !Node.isTypeLiteral(body))
        return Node.isClassDeclaration(body);
      return [...body.getProperties(), ...body.getMethods()].some(
        (member) =>
          !member.hasQuestionToken() && !OUR_FIELDS.test(member.getName()),
      );
    })
    ?.getText();
}
