import type { ClassDeclaration, ClassExpression, Node } from "ts-morph";
import { type FunctionNode, isWithin } from "../syntax/nodes.js";

/** What source shows of an expression's value. */
export type Value =
  | Literal
  | ArrayValue
  | ObjectValue
  | FunctionValue
  | ClassValue
  | Opaque
  | Choice;

export interface Literal {
  kind: "literal";
  value: string | number | boolean | RegExp | null | undefined;
  /** The code that it was put together from, outermost first. */
  origins: Node[];
  /** Set on text of which a part is a guess, or `GAP`. */
  isPartial?: boolean;
}

export interface ArrayValue {
  kind: "array";
  items: Value[];
  /** It may have more. */
  isPartial: boolean;
}

/** An object, an instance, a module or a `Map`. */
export interface ObjectValue {
  kind: "object";
  members: Map<string, Member>;
  /** It may have more. */
  isPartial: boolean;
  /** The literal, class or file that it comes from. */
  node?: Node | undefined;
  isMap?: boolean;
  /** For an instance, the class of a package that it derives from. */
  base?: Opaque | undefined;
}

export interface Member {
  node: Node | undefined;
  get(): Value;
}

interface FunctionValue {
  kind: "function";
  node: FunctionNode;
  scope: Scope;
}

export interface ClassValue {
  kind: "class";
  node: ClassDeclaration | ClassExpression;
  scope: Scope;
}

/**
 * A value that only running would show, with the way to it: `z.string().min(1)`
 * is the module `zod`, and the steps `z`, `string`, a call, `min`, a call.
 */
export interface Opaque {
  kind: "opaque";
  module?: string;
  steps: (string | Call)[];
  /** It starts from a parameter, so the function's callers may show more. */
  isParameter?: boolean;
}

export interface Call {
  node: Node;
  args: Lazy[];
}

/** One of several, as a condition decides. What may be absent has `undefined` among them. */
export interface Choice {
  kind: "choice";
  options: Value[];
}

export type Lazy = () => Value;

/** What is bound inside one call of a function, or one iteration of a loop. */
export interface Scope {
  node: Node | undefined;
  parent: Scope | undefined;
  variables: Map<Node, Lazy>;
  self?: Lazy | undefined;
}

export const UNKNOWN: Opaque = { kind: "opaque", steps: [] };
export const UNDEFINED = literalValue(undefined);
/** Stands in text for a part that source does not show. */
export const GAP = "…";

const MAX_OPTIONS = 64;
const MAX_TEXT_CHARS = 1_000_000;

export function literalValue(
  value: Literal["value"],
  ...origins: Node[]
): Literal {
  return { kind: "literal", value, origins };
}

export function arrayValue(items: Value[], isPartial = false): ArrayValue {
  return { kind: "array", items, isPartial };
}

/** Works a value out on first use. One that needs itself is unknown. */
export function lazy(make: Lazy): Lazy {
  let value: Value | undefined;
  return () => {
    if (!value) {
      value = UNKNOWN;
      let made: Value | undefined;
      try {
        made = make();
      } finally {
        // Work that was abandoned starts again when it is next needed.
        value = made;
      }
    }
    return value ?? UNKNOWN;
  };
}

export function optionsOf(value: Value): Value[] {
  return value.kind === "choice" ? value.options : [value];
}

export function choiceOf(values: readonly Value[]): Value {
  const byIdentity = new Map(
    values
      .flatMap(optionsOf)
      .map((each) => [
        each.kind === "literal" && !each.isPartial ? each.value : each,
        each,
      ]),
  );
  const options = [...byIdentity.values()];
  if (options.length > MAX_OPTIONS) return UNKNOWN;
  return options.length > 1
    ? { kind: "choice", options }
    : (options[0] ?? UNDEFINED);
}

export function mapOptions(
  value: Value,
  change: (option: Value) => Value,
): Value {
  return value.kind === "choice"
    ? choiceOf(value.options.map(change))
    : change(value);
}

export function perhaps(value: Value): Value {
  return choiceOf([value, UNDEFINED]);
}

export function isNullish(value: Value): boolean {
  return value.kind === "literal" && (value.value ?? null) === null;
}

/** The options that are not `undefined`, `null`, `false` or empty text. */
export function presentIn(value: Value): Value[] {
  return optionsOf(value).filter((each) => truthOf(each) !== false);
}

/** Whether it passes an `if`; nothing where only running would show. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === "opaque") return undefined;
  if (value.kind === "literal")
    return value.isPartial ? undefined : Boolean(value.value);
  if (value.kind !== "choice") return true;
  const [first, ...rest] = value.options.map(truthOf);
  return rest.every((each) => each === first) ? first : undefined;
}

/** The one value that a literal is sure to have. */
export function constantOf(value: Value | undefined): Literal["value"] {
  return value?.kind === "literal" && !value.isPartial
    ? value.value
    : undefined;
}

export interface TextValue extends Literal {
  value: string;
}

/** As much of a text as source shows. Of a choice that is its first text, such as a default. */
export function textIn(value: Value | undefined): TextValue | undefined {
  const text = optionsOf(value ?? UNKNOWN).find(
    (each): each is TextValue =>
      each.kind === "literal" && typeof each.value === "string",
  );
  return text && text !== value ? { ...text, isPartial: true } : text;
}

/** Joins values as a template literal does. */
export function concatenated(
  parts: readonly Value[],
  ...origins: Node[]
): Literal {
  const known = parts.map((part) =>
    part.kind === "literal" ? part : textIn(part),
  );
  const text = known.map((part) => (part ? String(part.value) : GAP)).join("");
  if (text.length > MAX_TEXT_CHARS) return concatenated([UNKNOWN]);
  return {
    kind: "literal",
    value: text,
    origins: [
      ...origins,
      ...new Set(known.flatMap((part) => part?.origins ?? [])),
    ],
    isPartial: known.some((part) => !part || part.isPartial),
  };
}

/** The members of anything that can be spread into an array, or looped over. */
export function itemsOf(value: Value): ArrayValue {
  if (value.kind === "array") return value;
  if (value.kind === "object" && value.isMap) return entriesIn(value);
  if (value.kind !== "choice") return arrayValue([], !isNullish(value));
  const lists = value.options.map(itemsOf);
  const sets = lists.map(({ items }) => new Set(items));
  return arrayValue(
    [...new Set(lists.flatMap(({ items }) => items))].map((item) =>
      sets.every((set) => set.has(item)) ? item : perhaps(item),
    ),
    lists.some(({ isPartial }) => isPartial),
  );
}

/** The members of anything that can be spread into an object. */
export function membersOfValue(value: Value): ObjectValue {
  if (value.kind === "object") return value;
  if (value.kind !== "choice")
    return {
      kind: "object",
      members: new Map(),
      isPartial: value.kind === "opaque",
    };
  const objects = value.options.map(membersOfValue);
  const members = new Map<string, Member>();
  for (const [key, { node }] of objects.flatMap((each) => [...each.members])) {
    const absent = ({ isPartial }: ObjectValue): Value =>
      isPartial ? UNKNOWN : UNDEFINED;
    members.set(key, {
      node,
      get: lazy(() =>
        choiceOf(
          objects.map((each) => each.members.get(key)?.get() ?? absent(each)),
        ),
      ),
    });
  }
  return {
    kind: "object",
    members,
    isPartial: objects.some(({ isPartial }) => isPartial),
  };
}

/** Lays objects over one another, as a spread does. */
export function merged(
  layers: readonly ObjectValue[],
  node?: Node,
): ObjectValue {
  const members = new Map<string, Member>();
  for (const [key, member] of layers.flatMap((layer) => [...layer.members])) {
    const below = members.get(key);
    // What a condition may leave out lets the member below show through.
    const through = (value: Value): Value =>
      below && value.kind === "choice"
        ? mapOptions(value, (each) => (each === UNDEFINED ? below.get() : each))
        : value;
    members.set(
      key,
      below
        ? { node: member.node, get: lazy(() => through(member.get())) }
        : member,
    );
  }
  return {
    kind: "object",
    members,
    node,
    isPartial: layers.some(({ isPartial }) => isPartial),
  };
}

export function objectWith(key: Value, member: Member): ObjectValue {
  const name = constantOf(key);
  const members = new Map(name === undefined ? [] : [[String(name), member]]);
  return { kind: "object", members, isPartial: name === undefined };
}

/** What `Object.entries` gives. */
export function entriesIn(value: Value): ArrayValue {
  // An unknown alternative, as in `given ?? defaults`, may replace an entry but does not alter it.
  const known = optionsOf(value).filter(({ kind }) => kind !== "opaque");
  if (value.kind === "choice" && known.length < value.options.length)
    return arrayValue(entriesIn(choiceOf(known)).items.map(perhaps), true);

  const { members, isPartial } = membersOfValue(value);
  const entries = [...members].map(([key, { node, get }]) => {
    const held = optionsOf(get());
    const isOptional = held.length > 1 && held.includes(UNDEFINED);
    const entry = arrayValue([
      literalValue(key, ...(node ? [node] : [])),
      isOptional ? choiceOf(held.filter((each) => each !== UNDEFINED)) : get(),
    ]);
    return isOptional ? perhaps(entry) : entry;
  });
  return arrayValue(entries, isPartial);
}

/** The names on the way to an opaque value, with `()` for each call: `z.string.()`. */
export function routeOf({ steps }: Opaque): string {
  return steps
    .map((step) => (typeof step === "string" ? step : "()"))
    .join(".");
}

/** The call that an opaque value is the result of, and the name of what was called. */
export function lastCallOf(
  value: Value,
): (Call & { name: string }) | undefined {
  const [name, call] = value.kind === "opaque" ? value.steps.slice(-2) : [];
  return typeof name === "string" && typeof call === "object"
    ? { ...call, name }
    : undefined;
}

/** The module of all that comes from our own runtime, which is never worth reading. */
export const RUNTIME_MODULE = "\0runtime";

/** The module of names that nothing declares. */
export const GLOBAL_MODULE = "\0global";

/** The innermost scope whose code holds a node. */
export function scopeAround(node: Node, scope: Scope): Scope {
  return !scope.parent || (scope.node && isWithin(node, scope.node))
    ? scope
    : scopeAround(node, scope.parent);
}
