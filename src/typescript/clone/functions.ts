import { Node, type ParameterDeclaration, SyntaxKind } from "ts-morph";
import { isNamedAfter } from "../../model/renaming.js";
import { isTypeScript } from "../../project/files.js";
import { propertyKey } from "../../util/literal.js";
import { escapeRegExp } from "../../util/text.js";
import { hasGapAbove } from "../edit/trivia.js";
import { declaredBy } from "../footprint/pieces.js";
import { parameterNames, slotFor, slotsOf } from "../footprint/slots.js";
import { declarationBehind } from "../modules/bindings.js";
import { isEarlyExit } from "../syntax/guards.js";
import {
  descendantsOf,
  type FunctionNode,
  holderOf,
  isInvocation,
  isWithin,
  keyOf,
  rootOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { typeOf } from "./print-schema.js";
import type { Cloning } from "./request.js";
import { stubBody } from "./stub-body.js";

interface Printed {
  code: string;
  /** How many it has kept. */
  parameters: number;
}

/** A handler with the sibling's signature and guards, which fails as not implemented. */
export function printStub(
  cloning: Cloning,
  fn: FunctionNode,
  code?: string,
): Printed {
  const { printer, lint } = cloning;
  const given = fn.getBody();
  const body = code ?? stubBody(cloning, given ? [given] : []);
  const isAsync = !Node.isConstructorDeclaration(fn) && fn.isAsync();
  const dropsAsync = isAsync && lint.requiresAwait && !/\bawait\b/.test(body);
  const head = headOf(cloning, fn)
    .replace(dropsAsync ? /\basync\s*/ : /^/, "")
    .replace(/\*(?=[^*]*$)/, "");

  const annotation = fn.getReturnTypeNode();
  const [, delegated] =
    (!Node.isBlock(given) && /^return ([^]*);$/.exec(body)) || [];
  // Left to itself, a declaration that only throws would return void.
  const isDeclaration =
    Node.isFunctionDeclaration(fn) || Node.isClassDeclaration(fn.getParent());
  const isUntyped = isTypeScript(pathOf(fn)) && !/\breturn\b/.test(body);
  const result = cloning.framework?.needsResultType
    ? "unknown"
    : isDeclaration && "never";
  const returns =
    annotation && !isSiblingType(cloning, annotation)
      ? `: ${printer.print(annotation)}`
      : isUntyped && result
        ? `: ${isAsync ? `Promise<${result}>` : result}`
        : "";
  const parameters = printParameters(cloning, fn, body, true);
  return {
    code: `${head}(${parameters.join(", ")})${returns}${Node.isArrowFunction(fn) ? " =>" : ""} ${delegated === undefined || delegated.includes(";\n") ? `{\n${body}\n}` : delegated}`,
    parameters: parameters.length,
  };
}

/** A function that makes or registers the tool, less what only the sibling's work needed. */
export function printFactory(
  cloning: Cloning,
  fn: FunctionNode,
  isWanted: (statement: Node) => boolean,
): Printed {
  const { printer } = cloning;
  const given = fn.getBody();
  const codes: string[] = [];
  for (const statement of Node.isBlock(given)
    ? given.getStatements().toReversed()
    : []) {
    const rest = codes.join("\n");
    const isRead = declaredBy(statement)
      .flatMap(boundNames)
      .some((name) => hasWord(rest, name));
    const isKept =
      isWanted(statement) ||
      isRead ||
      isEarlyExit(statement) ||
      Node.isReturnStatement(statement);
    if (isKept)
      codes.unshift(
        (hasGapAbove(statement) ? "\n" : "") + printer.print(statement),
      );
  }
  const body = Node.isBlock(given)
    ? `{\n${codes.join("\n")}\n}`
    : given
      ? printer.print(given)
      : "";
  const annotation = fn.getReturnTypeNode();
  const parameters = printParameters(cloning, fn, body, false);
  return {
    code: `${headOf(cloning, fn)}(${parameters.join(", ")})${annotation ? `: ${printer.print(annotation)}` : ""}${Node.isArrowFunction(fn) ? " =>" : ""} ${body}`,
    parameters: parameters.length,
  };
}

function headOf({ printer }: Cloning, fn: FunctionNode): string {
  const { pos } = fn.compilerNode.parameters;
  return pos <= fn.getStart()
    ? ""
    : printer.printRange(fn, fn.getStart(), pos).replace(/\($/, "");
}

/** The parameters that the body reads, and as many of the rest as the linter allows. */
function printParameters(
  cloning: Cloning,
  fn: FunctionNode,
  body: string,
  isHandler: boolean,
): string[] {
  const { printer, spec, lint } = cloning;
  const code = body.replace(/"(\\.|[^"\\\n])*"/g, "");
  const all = fn.getParameters();
  const readIn = (parameter: Node): string[] =>
    boundNames(parameter).filter((name) => hasWord(code, name));
  const isAllowed = lint.unusedParameters === "allowed";
  const holder = holderOf(fn);
  // Its callers are copied too, and pass what they did.
  const isCalled =
    isHandler &&
    !isInvocation(holder) &&
    !slotsOf(cloning.sibling).all.some(({ value }) => isWithin(fn, value));
  // Through a field, as in `tool.handler(input, client)`, no call can be told to pass less.
  const isCalledThroughField =
    isCalled && slotsOf(cloning.sibling).registration !== undefined;
  const least =
    lint.unusedParameters === "forbidden" && !isCalledThroughField
      ? 0
      : isHandler && !isCalled
        ? 1
        : all.findLastIndex(
            (each) => isHandler || !isOwnOption(cloning, each),
          ) + 1;
  const count = Math.max(
    least,
    all.findLastIndex((each) => readIn(each).length > 0) + 1,
  );

  return all.slice(0, count).map((parameter, index) => {
    const pattern = parameter
      .getNameNode()
      .asKind(SyntaxKind.ObjectBindingPattern);
    const read = readIn(parameter);
    const fields = Object.keys(spec.inputSchema.properties ?? {}).filter(
      (key) => propertyKey(key) === key && !RESERVED.test(key),
    );
    const isInput =
      isHandler &&
      pattern !== undefined &&
      pattern
        .getElements()
        .some((each) =>
          isParameter(
            cloning,
            each.getPropertyNameNode()?.getText() ?? each.getName(),
          ),
        );
    const own = pattern
      ? isInput || (isHandler && index === 0)
        ? "input"
        : "context"
      : parameter.getName();
    const elements =
      pattern
        ?.getElements()
        .filter((each) => readIn(each).length > 0)
        .map((each) => printer.print(each)) ?? [];
    const name = ((): string => {
      if (isInput && isAllowed && fields.length > 0)
        return `{ ${fields.join(", ")} }`;
      if (read.length > 0) return pattern ? `{ ${elements.join(", ")} }` : own;
      if (!isAllowed) return own.startsWith("_") ? own : `_${own}`;
      return isHandler ? own : printer.print(parameter.getNameNode());
    })();
    return `${parameter.isRestParameter() ? "..." : ""}${name}${annotationOf(cloning, parameter, isHandler)}`;
  });
}

/** An optional parameter of a type that is the sibling's alone configures the sibling's work. */
function isOwnOption(
  cloning: Cloning,
  parameter: ParameterDeclaration,
): boolean {
  const type = parameter.getTypeNode();
  return (
    (parameter.hasQuestionToken() || parameter.hasInitializer()) &&
    Node.isTypeReference(type) &&
    isSiblingType(cloning, type)
  );
}

const RESERVED =
  /^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|var|void|while|with|yield|Error)$/;

function annotationOf(
  cloning: Cloning,
  parameter: ParameterDeclaration,
  isHandler: boolean,
): string {
  const { printer, sibling, spec } = cloning;
  const type = parameter.getTypeNode();
  const initializer = parameter.getInitializer();
  const declaration = Node.isTypeReference(type)
    ? declarationBehind(sibling.project, type.getTypeName())
    : type;
  const literal = Node.isTypeAliasDeclaration(declaration)
    ? declaration.getTypeNode()
    : declaration;
  const isInput =
    isHandler &&
    (readsSharedSchema(cloning, type) || spellsInput(cloning, literal));
  const code = isInput ? typeOf(spec.inputSchema) : type && printer.print(type);
  return `${parameter.hasQuestionToken() ? "?" : ""}${code ? `: ${code}` : ""}${initializer && !isInput ? ` = ${printer.print(initializer)}` : ""}`;
}

/** Whether at least half of a type's fields are the sibling's parameters. */
export function spellsInput(cloning: Cloning, type: Node | undefined): boolean {
  const fields =
    Node.isTypeLiteral(type) || Node.isInterfaceDeclaration(type)
      ? type.getProperties()
      : [];
  const own = fields.filter((each) => isParameter(cloning, each.getName()));
  return own.length > 0 && own.length * 2 >= fields.length;
}

/** Whether a type is worked out from the sibling's schema, where the new tool gets no copy of that. */
function readsSharedSchema(
  { sibling }: Cloning,
  type: Node | undefined,
): boolean {
  const slot = slotFor(sibling, "inputSchema");
  const schema = slot && declarationBehind(sibling.project, rootOf(slot.value));
  return (
    schema !== undefined &&
    !sibling.pieceAround(schema) &&
    descendantsOf(type, SyntaxKind.TypeQuery).some(
      (query) =>
        declarationBehind(sibling.project, query.getExprName()) === schema,
    )
  );
}

function isParameter({ sibling }: Cloning, name: string): boolean {
  return parameterNames(sibling).includes(name);
}

/** Whether a type is that of the sibling's own result. */
export function isSiblingType(
  { sibling, printer }: Cloning,
  type: Node,
): boolean {
  const dropped = slotsOf(sibling)
    .all.filter(({ member }) => printer.isDropped(member))
    .map(({ key }) => key);
  return (
    descendantsOf(type, SyntaxKind.TypeLiteral).length > 0 ||
    Node.isTypeLiteral(type) ||
    descendantsOf(type, SyntaxKind.Identifier).some((name) => {
      const declaration = declarationOf(name);
      const isOwn =
        declaration &&
        (sibling.pieceAround(declaration) !== undefined ||
          (sibling.ownFiles.has(pathOf(name)) &&
            declaredBy(declaration).length > 0));
      return (
        isOwn ||
        dropped.includes(name.getText()) ||
        (/[a-z][A-Z]/.test(name.getText()) &&
          isNamedAfter(name.getText(), sibling.name))
      );
    })
  );
}

/** The variables that a declaration or a parameter binds. */
function boundNames(declaration: Node): string[] {
  const elements = descendantsOf(
    declaration.getFirstChildByKind(SyntaxKind.ObjectBindingPattern),
    SyntaxKind.BindingElement,
  );
  return [declaration, ...elements].flatMap((each) => keyOf(each) ?? []);
}

function hasWord(code: string, word: string): boolean {
  return new RegExp(`(?<![\\w$]|[^.]\\.)${escapeRegExp(word)}(?![\\w$])`).test(
    code,
  );
}
