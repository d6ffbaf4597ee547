import { Node, type ParameterDeclaration, SyntaxKind } from "ts-morph";
import { isNamedAfter } from "../../model/renaming.js";
import { isTypeScript } from "../../project/files.js";
import { escapeRegExp } from "../../util/text.js";
import { hasGapAbove } from "../edit/trivia.js";
import { declaredBy } from "../footprint/pieces.js";
import { parameterNames, slotFor, slotsOf } from "../footprint/slots.js";
import { bindableFields } from "../function-call/call-body.js";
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
  const awaits = /\bawait\b/.test(body);
  const isWork = cloning.report.work !== undefined && /\breturn\b/.test(body);
  const dropsAsync = isAsync && lint.requiresAwait && !awaits && !isWork;
  const head = headOf(cloning, fn)
    .replace(/\bfunction\b|[\w$]*\s*$/, (own) =>
      awaits && !isAsync ? `async ${own}` : own,
    )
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
  if (isWork) parameters.push(...missingParameters(cloning, fn, body));
  return {
    code: `${head}(${parameters.join(", ")})${returns}${Node.isArrowFunction(fn) ? " =>" : ""} ${delegated === undefined || delegated.includes(";\n") ? `{\n${body}\n}` : delegated}`,
    parameters: parameters.length,
  };
}

/** What a body reads that the sibling's handler did not take. */
function missingParameters(
  { spec }: Cloning,
  fn: FunctionNode,
  body: string,
): string[] {
  const lacks = (name: string): boolean =>
    hasWord(body, name) && !declarationOf(fn.getBody() ?? fn, name);
  const { length } = fn.getParameters();
  const fields = bindableFields(spec).filter(lacks);
  const input = lacks("input")
    ? "input"
    : fields.length > 0 && `{ ${fields.join(", ")} }`;
  const extra = length < 2 && /\bextra\??\./.test(body) && lacks("extra");
  return [
    ...(length === 0 && (input || extra) ? [input || "_input"] : []),
    ...(extra ? ["extra"] : []),
  ];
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
  const fields = bindableFields(spec);
  const destructuresInput = (parameter: ParameterDeclaration): boolean =>
    isHandler &&
    parameter
      .getNameNode()
      .asKind(SyntaxKind.ObjectBindingPattern)
      ?.getElements()
      .some((each) =>
        isParameter(
          cloning,
          each.getPropertyNameNode()?.getText() ?? each.getName(),
        ),
      ) === true;
  const readIn = (parameter: Node): string[] =>
    (spec.call &&
    Node.isParameterDeclaration(parameter) &&
    destructuresInput(parameter)
      ? [...fields, "input"]
      : boundNames(parameter)
    ).filter((name) => hasWord(code, name));
  // A stub keeps its input for whoever fills it in.
  const isAllowed =
    lint.unusedParameters === "allowed" && !(spec.call && isHandler);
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
    /\bextra\??\./.test(code) ? 1 : 0,
  );

  return all.slice(0, count).map((parameter, index) => {
    const pattern = parameter
      .getNameNode()
      .asKind(SyntaxKind.ObjectBindingPattern);
    const read = readIn(parameter);
    const isInput = destructuresInput(parameter);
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
      if (isInput && spec.call && read.length > 0)
        return read.includes("input") && !fields.includes("input")
          ? "input"
          : `{ ${fields.join(", ")} }`;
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
    Node.isTypeLiteral(type) ||
    Node.isInterfaceDeclaration(type) ||
    Node.isObjectLiteralExpression(type)
      ? type.getProperties().map((each) => keyOf(each) ?? "")
      : [];
  const own = fields.filter((name) => isParameter(cloning, name));
  return own.length > 0 && own.length * 2 >= fields.length;
}

/** Whether a type is worked out from the sibling's schema, or a twin of it, where the new tool's is another. */
function readsSharedSchema(cloning: Cloning, type: Node | undefined): boolean {
  const { sibling } = cloning;
  const slot = slotFor(sibling, "inputSchema");
  const schema = schemaDeclarationOf(cloning);
  return descendantsOf(type, SyntaxKind.TypeQuery).some((query) => {
    const read = declarationBehind(sibling.project, query.getExprName());
    if (read === schema) return !!read && !sibling.pieceAround(read);
    const [fields] = descendantsOf(read, SyntaxKind.ObjectLiteralExpression);
    return (
      slot !== undefined &&
      !(read && isWithin(slot.value, read)) &&
      !descendantsOf(slot.value, SyntaxKind.Identifier).some(
        (name) => declarationBehind(sibling.project, name) === read,
      ) &&
      spellsInput(cloning, fields)
    );
  });
}

/** Whether a type is inferred from a schema that the sibling has and the new tool does not, or is a name for that type. */
export function infersSharedInput(cloning: Cloning, type: Node): boolean {
  const { project } = cloning.sibling;
  if (!Node.isTypeReference(type)) return false;
  const alias = declarationBehind(project, type.getTypeName());
  const written =
    Node.isTypeAliasDeclaration(alias) && !cloning.sibling.pieceAround(alias)
      ? alias.getTypeNode()
      : type;
  if (
    !Node.isTypeReference(written) ||
    !/\b(infer|input|output|Static|TypeOf)$/.test(
      written.getTypeName().getText(),
    )
  )
    return false;
  const [query] = written.getTypeArguments();
  const read =
    Node.isTypeQuery(query) && declarationBehind(project, query.getExprName());
  return (
    !!read &&
    read === schemaDeclarationOf(cloning) &&
    !cloning.sibling.pieceAround(read)
  );
}

function schemaDeclarationOf({ sibling }: Cloning): Node | undefined {
  const slot = slotFor(sibling, "inputSchema");
  return slot && declarationBehind(sibling.project, rootOf(slot.value));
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
