import {
  Node,
  type ObjectLiteralExpression,
  type SourceFile,
  SyntaxKind,
  type ts,
} from "ts-morph";
import type { KnownFramework } from "../../frameworks/framework.js";
import {
  frameworkOfModule,
  FRAMEWORKS,
  KNOWN_FRAMEWORKS,
} from "../../frameworks/index.js";
import type { Project } from "../../project/project.js";
import {
  descendantsOf,
  holderOf,
  invocationsWhere,
  isFunction,
  isInvocation,
  keyOf,
  lastName,
  propertyOf,
  stringOf,
} from "../syntax/nodes.js";
import { readThroughCallers } from "../values/callers.js";
import { instanceOfClass } from "../values/classes.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import {
  constantOf,
  entriesIn,
  GLOBAL_MODULE,
  isNullish,
  itemsOf,
  lastCallOf,
  literalValue,
  mapOptions,
  type Opaque,
  optionsOf,
  presentIn,
  RUNTIME_MODULE,
  type Scope,
  textIn,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { isZod } from "../zod/chain.js";
import { FIELDS, type Fields, fieldsOfObject } from "./fields.js";
import { inheritedBy, matchOf, readMatched } from "./patterns.js";
import { isParticular, type Reading, readingOf } from "./reading.js";
import { isObjectSchema } from "./schemas.js";

/** An expression that holds tools. */
export interface Offer {
  list: Node;
  /** Set when `list` is a handler, whose result has the tools. */
  isHandler?: boolean;
  /** Whether it is plain that a model gets them. */
  isOffered: boolean;
  framework: KnownFramework | undefined;
  /** The options that the list is one of. */
  options?: ObjectLiteralExpression;
}

const LIST_CALLS = KNOWN_FRAMEWORKS.flatMap(({ listCalls = [] }) => listCalls);
const LIST_KEYS = [
  "tools",
  "functions",
  ...KNOWN_FRAMEWORKS.flatMap(({ listKey }) => listKey ?? []),
];
const NARROWING = Object.values(FRAMEWORKS).flatMap(
  ({ finder }) => (typeof finder === "object" && finder.activeTools) || [],
);
// Beside `tools`, any of these makes an object a request to a model.
const REQUEST_KEYS =
  /^(model|llm|messages|contents|instructions|system(Prompt|Instruction)?|tool_?choice)$/i;

/** The tools in the lists that a file hands to a model or a client. A part that is not known is a reading with no name. */
export function readOffers(project: Project, file: SourceFile): Reading[] {
  const evaluator = evaluatorOf(project);
  return offersIn(evaluator, file).flatMap((offer) =>
    readThroughCallers(
      project,
      offer.list,
      ({ scope, top }) => ({
        readings: readList(
          project,
          offer,
          offer.isHandler
            ? evaluator.member(
                resultOf(
                  evaluator,
                  offer.list,
                  evaluator.evaluate(offer.list, scope),
                ),
                "tools",
              )
            : evaluator.evaluate(offer.list, scope),
        ).map((reading) =>
          isAlwaysActive(evaluator, offer, scope, reading)
            ? reading
            : { ...reading, registered: null },
        ),
        takesInput: top !== undefined && top.getParameters().length > 0,
      }),
      ({ readings, takesInput }) =>
        !offer.isOffered || !takesInput || readings.every(isParticular),
    ).flatMap(({ readings }) => readings),
  );
}

/** Whether the options that narrow the tools on offer, if there are any, name this one on every run. */
function isAlwaysActive(
  evaluator: Evaluator,
  { options }: Offer,
  scope: Scope,
  { name }: Reading,
): boolean {
  return NARROWING.every(({ keys, hooks }) => {
    const given = (key: string): Node | undefined =>
      options && propertyOf(options, key);
    const isChangedByHook = hooks.some((hook) =>
      keys.some((key) => given(hook)?.getText().includes(key)),
    );
    return (
      !isChangedByHook &&
      keys.every(
        (key) =>
          !given(key) ||
          optionsOf(evaluator.evaluate(given(key), scope)).every(
            (list) =>
              isNullish(list) ||
              itemsOf(list).items.some(
                (item) => constantOf(item) === name?.value,
              ),
          ),
      )
    );
  });
}

export function offersIn(evaluator: Evaluator, file: SourceFile): Offer[] {
  evaluator.refill();
  const direct = invocationsWhere(
    file,
    (name, [request, handler]) =>
      LIST_CALLS.includes(name) ||
      (handler !== undefined && listerOf(request?.getText()) !== undefined),
  ).flatMap((call): Offer[] => {
    const [request, handler] = call.getArguments();
    const label = (request && (stringOf(request) ?? lastName(request))) ?? "";
    const lister = handler && listerOf(label);
    if (lister)
      return [
        { list: handler, isHandler: true, isOffered: true, framework: lister },
      ];
    const name = lastName(call.getExpression()) ?? "";
    const [list] = LIST_CALLS.includes(name) ? call.getArguments() : [];
    const framework = KNOWN_FRAMEWORKS.find(({ listCalls }) =>
      listCalls?.includes(name),
    );
    return list ? [{ list, isOffered: true, framework }] : [];
  });
  const keyed = descendantsOf(
    file,
    SyntaxKind.ObjectLiteralExpression,
    hasListKey,
  ).flatMap((object) =>
    LIST_KEYS.flatMap((key) => {
      const list = propertyOf(object, key);
      // A server's capabilities only say that it has tools.
      if (!list || keyOf(holderOf(object) ?? object) === "capabilities")
        return [];
      const framework =
        KNOWN_FRAMEWORKS.find(({ listKey }) => listKey === key) ??
        listerAround(object) ??
        calledWith(evaluator, object);
      const isRequest = object
        .getProperties()
        .some((member) => REQUEST_KEYS.test(keyOf(member) ?? ""));
      return [
        {
          list,
          framework,
          options: object,
          isOffered: framework !== undefined || isRequest,
        },
      ];
    }),
  );
  return [...direct, ...keyed];
}

function listerOf(request = ""): KnownFramework | undefined {
  return KNOWN_FRAMEWORKS.find(({ listHandler }) => listHandler?.test(request));
}

function hasListKey(object: ts.Node): boolean {
  return (object as ts.ObjectLiteralExpression).properties.some(
    ({ name }) => name && "text" in name && LIST_KEYS.includes(name.text),
  );
}

/** The framework whose request for the list this object answers, in a server that is written by hand. */
function listerAround(object: Node): KnownFramework | undefined {
  const labels = object
    .getAncestors()
    .flatMap((outer) =>
      Node.isCaseClause(outer) || Node.isIfStatement(outer)
        ? [outer.getExpression().getText()]
        : [],
    );
  return listerOf(labels.join("\n"));
}

/** The framework whose function is given this object, alone or within its options. */
function calledWith(
  evaluator: Evaluator,
  object: Node,
): KnownFramework | undefined {
  const call = object.getFirstAncestor(
    (outer) =>
      isInvocation(outer) ||
      isFunction(outer) ||
      Node.isVariableDeclaration(outer),
  );
  const callee = isInvocation(call)
    ? presentIn(evaluator.evaluate(call.getExpression()))
    : [];
  return callee
    .map((each) =>
      frameworkOfModule(each.kind === "opaque" ? each.module : undefined),
    )
    .find(Boolean);
}

function readList(
  project: Project,
  offer: Offer,
  given: Value,
  depth = 0,
): Reading[] {
  const evaluator = evaluatorOf(project);
  const { list, isOffered, framework } = offer;
  const value = resultOf(evaluator, list, given);
  // A schema with a field named `tools` offers none.
  if (isZod(value)) return [];
  const isRecord = presentIn(value).some((each) => each.kind === "object");
  const { items, isPartial } = isRecord ? entriesIn(value) : itemsOf(value);
  const unknown = (): Reading[] =>
    isOffered
      ? [
          {
            ...readingOf(
              { values: {}, hidden: FIELDS, objects: [] },
              list,
              framework,
            ),
            registered: null,
          },
        ]
      : [];

  const readings = items.flatMap((item) =>
    presentIn(item).flatMap((entry) => {
      const held = isRecord ? evaluator.member(entry, "1") : entry;
      const key = isRecord ? textIn(evaluator.member(entry, "0")) : undefined;
      return presentIn(held).flatMap((option) => {
        if (option.kind === "array")
          return depth < 3 ? readList(project, offer, option, depth + 1) : [];
        if (option.kind === "opaque" && option.module === RUNTIME_MODULE)
          return [];
        evaluator.refill();
        const reading = readItem(project, option, isOffered, key?.origins[0]);
        if (!reading) return option.kind === "opaque" ? unknown() : [];
        const isKeyed =
          key !== undefined &&
          (reading.isKeyed ||
            framework?.isNamedByKey ||
            !reading.fields.values.name);
        return {
          ...reading,
          ...(isKeyed && { name: key }),
          isKeyed,
          list,
          framework: reading.framework ?? framework,
          registered: (isOffered && entry === item && option === held) || null,
        };
      });
    }),
  );
  return [...readings, ...(isPartial ? unknown() : [])];
}

/** Reads one member of a list as a tool, if it is one. `entry` is its member in a record. */
function readItem(
  project: Project,
  item: Value,
  isOffered: boolean,
  entry?: Node,
): Reading | undefined {
  const evaluator = evaluatorOf(project);
  if (item.kind === "class")
    return readItem(
      project,
      instanceOfClass(evaluator, item, undefined),
      isOffered,
    );
  if (item.kind === "object") {
    const fields = fieldsOfObject(evaluator, item);
    const { name, description, inputSchema, handler } = fields.values;
    const node = item.node ?? fields.objects[0] ?? entry;
    const signs = [description, inputSchema, handler].filter(Boolean).length;
    const isTool =
      (name ?? entry) &&
      (isOffered
        ? signs > 0
        : description && inputSchema && isObjectSchema(inputSchema.value));
    return isTool && node
      ? { ...readingOf(fields, node), ...inheritedBy(project, item) }
      : undefined;
  }
  if (item.kind !== "opaque") return undefined;

  for (const [index, call] of item.steps.entries()) {
    const match =
      typeof call === "object" &&
      matchOf(project, { ...item, steps: item.steps.slice(0, index) });
    if (match) return readMatched(evaluator, match, call);
  }
  const call = lastCallOf(item);
  if (!call || item.module === undefined || item.module === GLOBAL_MODULE)
    return undefined;
  // A package's wrapper, for tracing say, around a tool of the project's.
  const wrapped = call.args
    .slice(0, 1)
    .map((arg) =>
      arg().kind === "opaque" ? readItem(project, arg(), false) : undefined,
    )[0];
  return (
    wrapped ??
    (isOffered
      ? readReadyMade(evaluator, item, entry !== undefined)
      : undefined)
  );
}

/** A tool that a package makes. Its contract is in that package. */
function readReadyMade(
  evaluator: Evaluator,
  item: Opaque,
  isInRecord: boolean,
): Reading | undefined {
  const call = lastCallOf(item);
  const framework = frameworkOfModule(item.module);
  const known = Object.entries(framework?.readyMade ?? {}).find(
    ([name]) => name === call?.name,
  )?.[1];
  if (
    !call ||
    !(
      known ||
      isInRecord ||
      Node.isNewExpression(call.node) ||
      /Tool$/.test(call.name)
    )
  )
    return undefined;
  const options = call.args
    .map((arg) => arg())
    .findLast((each) => each.kind === "object");
  const given: Omit<Fields, "hidden"> = options
    ? fieldsOfObject(evaluator, options)
    : { values: {}, objects: [] };
  const reading = readingOf({ ...given, hidden: FIELDS }, call.node, framework);
  const usual = {
    ...literalValue(undefined),
    value: known ?? call.name,
    isPartial: !known,
  };
  return {
    ...reading,
    isReadyMade: true,
    name: given.values.name?.key === "name" ? (reading.name ?? usual) : usual,
  };
}

/** What a function gives when a framework calls it. Any other value is itself. */
function resultOf(evaluator: Evaluator, node: Node, value: Value): Value {
  return mapOptions(value, (each) =>
    each.kind === "function"
      ? evaluator.call(each, { node, args: [() => UNKNOWN, () => UNKNOWN] })
      : each,
  );
}
