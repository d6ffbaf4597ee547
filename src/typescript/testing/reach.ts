import { Node, SyntaxKind } from "ts-morph";
import type { KnownFramework } from "../../frameworks/framework.js";
import { fileOf } from "../../model/contract.js";
import { isTypeScript } from "../../project/files.js";
import { closure } from "../../util/collections.js";
import { isKeyOf } from "../definitions/fields.js";
import type { Footprint } from "../footprint/footprint.js";
import { declaredBy, membersAround } from "../footprint/pieces.js";
import { slotsOf } from "../footprint/slots.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { ownExportsOf } from "../modules/exports.js";
import { graphOf } from "../modules/graph.js";
import { readersOf, referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import {
  isFunction,
  isWithin,
  keyOf,
  lastName,
  unwrap,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { instanceOfClass, staticsOf } from "../values/classes.js";
import { evaluatorOf } from "../values/evaluator.js";
import {
  constantOf,
  itemsOf,
  type ObjectValue,
  type Value,
} from "../values/value.js";

/** How a test gets hold of a tool without starting the app, and what it should find. */
export interface Reach {
  identifier: string;
  isDefault: boolean;
  isCommonJs: boolean;
  /** Statements that come before the checks. */
  setUp: string[];
  subject: string;
  /** Whether the subject is a list that holds the tool. */
  isList: boolean;
  pins: Pin[];
}

export interface Pin {
  path: string[];
  value: unknown;
}

const STARTS =
  /^(await |void |main\(|run\w*\(|(const \w+ = (await )?)?[\w.]+\.(listen|connect|start|run|serve)\()/m;

/** Nothing, where no export leads to the tool, or where importing it would start the app. */
export function reachOf(
  tool: Footprint,
  framework: KnownFramework | undefined,
): Reach | undefined {
  const { project } = tool;
  const file = fileOf(tool.tool);
  const graph = graphOf(project);
  const imported = closure([file], (path) =>
    graph
      .links(path)
      .flatMap(
        ({ specifier }) =>
          sourcesOf(project).resolveWide(path, specifier) ?? [],
      ),
  );
  // A file with other tools in it may need their keys and mocks to load.
  const isLight = tool.ownFiles.has(file) || imported.size === 1;
  if (
    !isLight ||
    [...imported].some((path) => STARTS.test(project.draft.text(path)))
  )
    return undefined;

  const evaluator = evaluatorOf(project);
  const exported = referencesOf(project).exportedBy(file);
  const statements = [
    ...membersAround(tool.definition).slice(-1),
    // Such as `export const tool = createTool()`.
    ...tool.pieces
      .filter(
        ({ role }) =>
          role !== "dependency" || Node.isSourceFile(tool.definition),
      )
      .map(({ node }) => node),
  ];
  for (const declaration of statements.flatMap(declaredBy)) {
    const [name] = exported.get(declaration) ?? [];
    if (name === undefined) continue;
    const identifier =
      name === "default" ? (keyOf(declaration) ?? "tool") : name;
    evaluator.refill();
    const value = evaluator.member(
      evaluator.module(declaration.getSourceFile()),
      name,
    );
    const found =
      inValue(tool, value, identifier) ??
      inCall(tool, declaration, identifier, framework) ??
      throughServer(tool, declaration, identifier);
    if (found)
      return {
        identifier,
        isDefault: name === "default",
        isCommonJs: ownExportsOf(declaration.getSourceFile()).isCommonJs,
        setUp: [],
        isList: false,
        ...found,
      };
  }
  return undefined;
}

type Found = Pick<Reach, "subject" | "pins"> & Partial<Reach>;

/** A plain object, a class's static members, or an item of a list. */
function inValue(
  tool: Footprint,
  value: Value,
  identifier: string,
): Found | undefined {
  if (value.kind === "array") {
    const pins = itemsOf(value).items.flatMap(
      (item) => inValue(tool, item, identifier)?.pins ?? [],
    );
    return pins.length > 0
      ? { subject: identifier, isList: true, pins }
      : undefined;
  }
  const object =
    value.kind === "class"
      ? staticsOf(evaluatorOf(tool.project), value)
      : value;
  const pins = object.kind === "object" ? pinsIn(tool, object, []) : [];
  if (pins.some((pin) => pin.value === tool.name))
    return { subject: identifier, pins };
  if (value.kind !== "class" || takesArguments(tool, value.node))
    return undefined;
  const instance = inValue(
    tool,
    instanceOfClass(evaluatorOf(tool.project), value, undefined),
    "tool",
  );
  return (
    instance && { ...instance, setUp: [`const tool = new ${identifier}();`] }
  );
}

function takesArguments(tool: Footprint, node: Node, depth = 0): boolean {
  if (!Node.isClassLikeDeclarationBase(node) || depth > 8) return false;
  const [own] = node.getConstructors();
  const base = node.getExtends()?.getExpression();
  return own
    ? own.getParameters().some((each) => !each.isOptional())
    : base !== undefined &&
        takesArguments(tool, valueBehind(tool.project, base), depth + 1);
}

function pinsIn(
  tool: Footprint,
  { members }: ObjectValue,
  path: string[],
): Pin[] {
  const isPinned = (key: string, value: unknown): boolean =>
    (value === tool.name && isKeyOf("name", key)) ||
    (typeof value === "boolean" &&
      (isKeyOf("isReadOnly", key) || isKeyOf("isDestructive", key))) ||
    (value !== undefined && /operation|scope|approval|confirm/i.test(key));
  return [...members].flatMap(([key, { get }]) => {
    const value = /schema|param|propert|shape|constructor/i.test(key)
      ? undefined
      : get();
    if (value?.kind === "object")
      return path.length < 2 ? pinsIn(tool, value, [...path, key]) : [];
    return isPinned(key, constantOf(value))
      ? [{ path: [...path, key], value: constantOf(value) }]
      : [];
  });
}

/** What a framework's own call makes. */
function inCall(
  tool: Footprint,
  declaration: Node,
  subject: string,
  framework: KnownFramework | undefined,
): Found | undefined {
  const { root, all } = slotsOf(tool);
  const { nameKey, isNamedByKey, approvalSwitch, hints } = framework ?? {};
  if (
    unwrap(heldBy(declaration) ?? declaration) !== root ||
    !(nameKey ?? isNamedByKey)
  )
    return undefined;
  const valueOf = (key: string | undefined): unknown =>
    constantOf(
      evaluatorOf(tool.project).evaluate(
        all.find((slot) => slot.key === key)?.value,
      ),
    );
  // Some frameworks turn the switch into a function.
  const keys = [
    nameKey ?? "description",
    ...(isNamedByKey && approvalSwitch ? [approvalSwitch.key] : []),
  ];
  const pins = keys.map((key) => ({
    path: [key],
    value: key === "name" ? tool.name : valueOf(key),
  }));
  const flags = hints
    ? all
        .filter(
          ({ field }) => field === "isReadOnly" || field === "isDestructive",
        )
        .map(({ key }) => ({ path: [hints.key, key], value: valueOf(key) }))
    : [];
  return {
    subject,
    pins: [...pins, ...flags].filter(({ value }) => value !== undefined),
  };
}

/** A function that registers it on the server which it is given. */
function throughServer(
  tool: Footprint,
  declaration: Node,
  identifier: string,
): Found | undefined {
  const fn = unwrap(heldBy(declaration) ?? declaration);
  const { root } = slotsOf(tool);
  const callee = Node.isCallExpression(root)
    ? root.getExpression().asKind(SyntaxKind.PropertyAccessExpression)
    : undefined;
  if (!isFunction(fn) || !callee || !Node.isCallExpression(root))
    return undefined;
  const [server, ...others] = fn.getParameters();
  const isReadEarly = others
    .flatMap(readersOf)
    .some((reader) => reader.getFirstAncestor(isFunction) === fn);
  const isPlain =
    membersAround(root)[0]?.getParent() === fn.getBody() && isWithin(root, fn);
  if (
    declarationOf(callee.getExpression()) !== server ||
    isReadEarly ||
    !isPlain ||
    !tool.ownFiles.has(fileOf(tool.tool))
  )
    return undefined;

  const evaluator = evaluatorOf(tool.project);
  const pins = root.getArguments().flatMap((argument, index): Pin[] => {
    const value = evaluator.evaluate(argument);
    if (value.kind === "object") return pinsIn(tool, value, [String(index)]);
    return constantOf(value) === tool.name
      ? [{ path: [String(index)], value: tool.name }]
      : [];
  });
  const isTyped = isTypeScript(fileOf(tool.tool));
  const args = [
    "server",
    ...others.filter((each) => !each.isOptional()).map(() => "undefined"),
  ].map((each) => (isTyped ? `${each} as never` : each));
  return {
    subject: "given",
    pins,
    setUp: [
      `let given${isTyped ? ": unknown[]" : ""} = [];`,
      `const server = { ${lastName(callee)}: (...args${isTyped ? ": unknown[]" : ""}) => (given = args) };`,
      `${(fn.asKind(SyntaxKind.ArrowFunction)?.isAsync() ?? fn.asKind(SyntaxKind.FunctionDeclaration)?.isAsync()) ? "void " : ""}${identifier}(${args.join(", ")});`,
    ],
  };
}
