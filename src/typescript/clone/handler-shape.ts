import { Node, SyntaxKind } from "ts-morph";
import { contextOf, type FunctionCall } from "../../model/function-call.js";
import { isTypeScript } from "../../project/files.js";
import { signalPathOf } from "../../project/frameworks.js";
import { givesText, takesAnyKeys } from "../checker/type-at.js";
import { isFrameworkForm } from "../footprint/framework-form.js";
import { ownValue, parameterNames, slotsOf } from "../footprint/slots.js";
import { valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  type FunctionNode,
  isFunction,
  isLabel,
  isWithin,
  lastName,
  propertyOf,
  returnsOf,
  rootOf,
  stringOf,
  unwrap,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import {
  type HandlerShape,
  wantsWholeInput,
} from "../function-call/call-body.js";
import { takesJsonSchema } from "./fill-schema.js";
import type { Cloning } from "./request.js";

/** What a sibling's handler shows of how one is written. */
export interface Learnt {
  /** The sibling's code that the new handler reads too. */
  reads: Node[];
  /** `before` is the code that is kept ahead of the call. */
  shapeAfter(before: string): HandlerShape;
}

/** Nothing, where the sibling's code does not show where its input comes from or how its result leaves. */
export function learnHandler(
  cloning: Cloning,
  call: FunctionCall,
  code: readonly Node[],
): Learnt | undefined {
  const { spec, sibling, printer, framework, report } = cloning;
  const fn = code[0]?.getFirstAncestor(isFunction);
  if (!fn) return undefined;
  const isDirect = isFrameworkForm(sibling) && isSlotHandler(cloning, fn);
  // The framework says what its own handlers give back, so a stub will do.
  const returned = lastReturn(fn, code) ?? (isDirect ? fn : undefined);
  if (!returned) return undefined;
  const takesInput = Object.keys(spec.inputSchema.properties ?? {}).length > 0;
  const holder = takesInput ? inputHolder(cloning, fn, code) : "parameter";
  if (!holder) return undefined;

  const context = new Map(
    contextOf(call).map(({ variable }) => [variable, useOf(variable, fn)]),
  );
  const signalPath =
    isDirect && signalPathOf(sibling.project.packages, framework);
  const second = fn.getParameters()[1]?.getNameNode();
  const signalHolder = second ? second.asKind(SyntaxKind.Identifier) : "extra";
  const isLoose =
    holder === "parameter"
      ? takesInput && takesJsonSchema(sibling)
      : isUnparsed(cloning, holder);
  const [first] = fn.getParameters();
  const isUntyped =
    holder === "parameter"
      ? !isDirect &&
        takesInput &&
        !!first &&
        takesAnyKeys(sibling.project, first)
      : isLoose;
  const callee = cloning.calleeIn(pathOf(fn));
  const signal =
    signalPath && signalHolder
      ? `${typeof signalHolder === "string" ? signalHolder : signalHolder.getText()}${signalPath}`
      : undefined;
  return {
    reads: [holder, ...context.values()].filter((each) => each instanceof Node),
    shapeAfter(before) {
      report.work = {
        file: pathOf(fn),
        callee,
        isLoose,
        hasSignal: signal !== undefined,
        mayGoUnawaited:
          call.isAsync &&
          !isDirect &&
          !isTypeScript(pathOf(fn)) &&
          !(Node.isAsyncable(fn) && fn.isAsync()),
        context: contextOf(call).filter(
          ({ variable }) => !context.get(variable),
        ),
        types: [],
        skippedChecks: [],
      };
      const isWhole =
        (isUntyped || wantsWholeInput(spec, call)) &&
        !parameterNames(sibling).some((key) => before.includes(key));
      return {
        ...resultOf(cloning, fn, returned, isDirect),
        callee,
        input:
          holder === "parameter"
            ? isWhole
              ? "input"
              : undefined
            : printer.print(holder),
        isLoose: isUntyped && (isWhole || holder !== "parameter"),
        sendsNull:
          framework?.isStrict === true ||
          slotsOf(sibling).all.some(
            ({ key, value }) => key === "strict" && value.getText() === "true",
          ),
        signal,
        context(variable) {
          const use = context.get(variable);
          return use ? printer.print(use) : variable;
        },
        isTyped: isTypeScript(pathOf(fn)),
        before,
      };
    },
  };
}

function isSlotHandler({ sibling }: Cloning, fn: Node): boolean {
  return slotsOf(sibling).all.some(
    ({ field, value }) =>
      field === "handler" && ownValue(sibling, value) === fn,
  );
}

/** What the sibling gives back when all goes well. */
function lastReturn(fn: FunctionNode, code: readonly Node[]): Node | undefined {
  return returnsOf(fn).findLast(
    (each) =>
      code.some((part) => isWithin(each, part)) &&
      !each
        .getAncestors()
        .some((up) => Node.isCatchClause(up) && isWithin(up, fn)),
  );
}

/** The object that the sibling reads its arguments from, or else the one that the tools beside it in the function do. */
function inputHolder(
  cloning: Cloning,
  fn: FunctionNode,
  code: readonly Node[],
): Node | "parameter" | undefined {
  const { sibling, peers } = cloning;
  const own = parameterNames(sibling);
  const parameters = [fn, ...fn.getAncestors().filter(isFunction)].flatMap(
    (each) => each.getParameters(),
  );
  const isDestructured = parameters.some((each) =>
    keysOf(each.getNameNode()).some((key) => own.includes(key)),
  );
  if (isDestructured) return "parameter";
  const named = parameters
    .map((each) => each.getNameNode())
    .find((each) => /^_?(args|input|params|arguments)$/.test(each.getText()));
  return (
    holderIn(code, own) ??
    holderIn([fn], peers.flatMap(parameterNames), code) ??
    named ??
    (isSlotHandler(cloning, fn) && fn.getParameters().length === 0
      ? "parameter"
      : undefined)
  );
}

/** With `visibleFrom`, only an object that nothing has parsed, since another tool's schema is not the new one's. */
function holderIn(
  scopes: readonly Node[],
  keys: readonly string[],
  visibleFrom?: readonly Node[],
): Node | undefined {
  const [at] = visibleFrom ?? [];
  return scopes
    .flatMap((scope) => [scope, ...scope.getDescendants()])
    .flatMap((node) => {
      if (Node.isPropertyAccessExpression(node))
        return keys.includes(node.getName()) ? node.getExpression() : [];
      if (Node.isElementAccessExpression(node))
        return keys.includes(stringOf(node.getArgumentExpression()) ?? "")
          ? node.getExpression()
          : [];
      return Node.isVariableDeclaration(node) &&
        keysOf(node.getNameNode()).some((key) => keys.includes(key))
        ? (node.getInitializer() ?? [])
        : [];
    })
    .map((node) => sourceOf(node, scopes))
    .find(
      (node) =>
        comesFromCaller(node) &&
        (!at ||
          (!Node.isCallExpression(node) &&
            declarationOf(at, rootOf(node).getText()) ===
              declarationOf(rootOf(node)))),
    );
}

function keysOf(name: Node): string[] {
  return Node.isObjectBindingPattern(name)
    ? name
        .getElements()
        .map((each) => each.getPropertyNameNode()?.getText() ?? each.getName())
    : [];
}

/** What a variable of the work was made from, since the work is not copied. */
function sourceOf(given: Node, work: readonly Node[]): Node {
  const node = unwrap(given);
  if (Node.isBinaryExpression(node)) return sourceOf(node.getLeft(), work);
  const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
  const initializer =
    Node.isVariableDeclaration(declaration) &&
    work.some((each) => isWithin(declaration, each))
      ? declaration.getInitializer()
      : undefined;
  return initializer ? sourceOf(initializer, work) : node;
}

/** Whether it is a function's argument, a part of one, or one that was parsed. */
function comesFromCaller(given: Node, hops = 0): boolean {
  const node = unwrap(given);
  if (Node.isBinaryExpression(node)) return comesFromCaller(node.getLeft());
  if (Node.isCallExpression(node))
    return (
      /^(parse|validate)/.test(lastName(node.getExpression()) ?? "") &&
      node.getArguments().some((each) => comesFromCaller(each, hops))
    );
  const declared = declarationOf(rootOf(node));
  const declaration = Node.isBindingElement(declared)
    ? declared.getFirstAncestor(
        (up) =>
          Node.isParameterDeclaration(up) || Node.isVariableDeclaration(up),
      )
    : declared;
  const value =
    Node.isVariableDeclaration(declaration) && declaration.getInitializer();
  return (
    Node.isParameterDeclaration(declaration) ||
    (!!value && hops < 5 && comesFromCaller(value, hops + 1))
  );
}

/** Whether the object is as the model sent it, with no schema between. */
function isUnparsed(cloning: Cloning, holder: Node): boolean {
  if (Node.isCallExpression(holder)) return rootOf(holder).getText() === "JSON";
  const declared = declarationOf(rootOf(holder));
  const parameter = [declared, ...(declared?.getAncestors() ?? [])].find(
    Node.isParameterDeclaration,
  );
  const type = parameter?.getTypeNode()?.getText() ?? "";
  return (
    takesJsonSchema(cloning.sibling) ||
    /^(unknown|any|Record<)/.test(type) ||
    cloning.sibling.pieceAround(holder)?.role === "branch"
  );
}

/** Where a handler reads one of the app's objects, as `db`, `this.db` or `deps.db`. */
function useOf(variable: string, fn: FunctionNode): Node | undefined {
  const name = variable.replace(/^this\./, "");
  const uses = descendantsOf(fn.getSourceFile(), [
    SyntaxKind.PropertyAccessExpression,
    SyntaxKind.Identifier,
  ]).filter(
    (each) =>
      lastName(each) === name &&
      /^[\w$.]+$/.test(each.getText()) &&
      !(Node.isIdentifier(each) && isLabel(each.compilerNode)),
  );
  const outer = declarationOf(fn.getBody() ?? fn, name);
  return (
    uses.find((each) => isWithin(each, fn.getBody() ?? fn)) ??
    (outer &&
      [outer, ...outer.getDescendants()].find(
        (each) => Node.isIdentifier(each) && each.getText() === name,
      ))
  );
}

function resultOf(
  cloning: Cloning,
  fn: FunctionNode,
  returned: Node,
  isDirect: boolean,
): Pick<HandlerShape, "result" | "resultHelper" | "needsConst"> {
  const { sibling, spec, printer, framework } = cloning;
  const { project } = sibling;
  const value = valueBehind(project, returned);
  const annotation = fn.getReturnTypeNode()?.getText() ?? "";
  const content = {
    result: "content",
    needsConst:
      /["']text["'] as const/.test(value.getText()) ||
      (!annotation && !isDirect && !Node.isArrowFunction(fn)),
  } as const;
  const isContent = (node: Node): boolean =>
    Node.isObjectLiteralExpression(node) &&
    Node.isArrayLiteralExpression(unwrap(propertyOf(node, "content") ?? node));
  if (isContent(value)) return content;

  const callee = Node.isCallExpression(value) && value.getExpression();
  const helper = callee && valueBehind(project, callee);
  if (
    helper &&
    isFunction(helper) &&
    returnsOf(helper).some((each) => isContent(valueBehind(project, each)))
  ) {
    const [first, ...others] = helper.getParameters();
    const type = first?.getTypeNode()?.getText();
    const takesText = type
      ? type === "string"
      : !STRINGIFY.test(helper.getText());
    const fits =
      first &&
      (takesText || /^(unknown|any|[A-Z])?$/.test(type ?? "")) &&
      others.every((each) => each.isOptional()) &&
      !/error|fail/i.test(callee.getText()) &&
      !sibling.pieceAround(helper) &&
      !spec.outputSchema;
    return fits
      ? {
          result: takesText ? "text" : "value",
          resultHelper: printer.print(callee),
        }
      : content;
  }
  const isServing =
    isDirect ||
    /\bCallToolResult\b/.test(annotation) ||
    framework?.callHandler?.test(
      fn
        .getParentIfKind(SyntaxKind.CallExpression)
        ?.getArguments()[0]
        ?.getText() ?? "",
    );
  if (isServing && framework?.result === "content") return content;
  if (isServing) return { result: framework?.result ?? "value" };
  const isText =
    /^(Promise<)?string>?$/.test(annotation) || givesText(project, returned);
  return { result: isText ? "text" : "value" };
}

const STRINGIFY = /\bstringify\(/;
