import type { Framework } from "../../frameworks/framework.js";
import type { Approval } from "../../model/choices.js";
import { literal, propertyKey } from "../../util/literal.js";
import type { EntryParts } from "../sites/site.js";
import { formatCode } from "../style/format.js";
import type { FormatOptions } from "../style/style.js";

/** What registering needs to know of a tool. */
export interface Registrant {
  name: string;
  identifier: string;
  file: string;
  isReadOnly: boolean;
  isDestructive: boolean | null;
  description?: string;
  /** By the kind of slot: a low-level server may list a tool bare, and call it wrapped. */
  wrapping?: { list?: Wrapping; run?: Wrapping };
}

/** The repo's own calls around our tool, and around what the adapter makes of it. Innermost first, with `HOLES`. */
export interface Wrapping {
  inner?: string[];
  outer?: string[];
  options?: KeptOptions | undefined;
}

/** The adapter options that an entry takes from its siblings, with `HOLES`. */
export interface KeptOptions {
  /** Objects of options, which are spread. */
  shared: string[];
  use: string[];
  /** The context. Its fields go in `HOLES.tool`, if it has that. */
  frame: string | undefined;
  fields: string[];
}

export const HOLES = {
  tool: "$tool$",
  name: "$name$",
  identifier: "$identifier$",
};

export function wrapParts(
  parts: EntryParts,
  { identifier }: Registrant,
  { inner = [], outer = [] }: Wrapping = {},
): EntryParts {
  const fill = (pattern: string): string =>
    pattern
      .replaceAll(HOLES.name, () => parts.name)
      .replaceAll(HOLES.identifier, () => identifier);
  const wrap = (patterns: string[], code: string): string =>
    patterns.reduce(
      (held, pattern) => fill(pattern).replace(HOLES.tool, () => held),
      code,
    );
  return {
    ...parts,
    identifier: wrap(inner, fill(parts.identifier)),
    options: parts.options.map(fill),
    around: (adapted) => wrap(outer, adapted),
  };
}

/** What the user chose for new entries. */
export interface EntryChoices {
  /** The app's objects, which are read only when the tool is called. */
  context?: readonly string[] | undefined;
  approval?: Approval | undefined;
  /** Set where the runtime is too old to take a low-level server's request. */
  isRuntimeOlder?: boolean;
}

export function entryPartsOf(
  tool: Registrant,
  { context = [], approval = "ask", isRuntimeOlder = false }: EntryChoices,
  isWrapped: boolean,
  kept: KeptOptions = { shared: [], use: [], frame: undefined, fields: [] },
): EntryParts {
  const shared = kept.shared.map((each) => `...${each}`);
  const rest = [...useOption(kept), ...contextOption(kept, context)];
  const name = literal(tool.name);
  if (!isWrapped) {
    const own = [...shared, ...rest];
    return {
      name,
      takesRequest: false,
      identifier:
        own.length > 0
          ? `${tool.identifier}.with(${objectOf(own)})`
          : tool.identifier,
      options: [],
    };
  }
  const isDestructive = tool.isDestructive === true;
  const trust =
    isDestructive && approval !== "ask"
      ? [`approval: ${literal(approval)}`]
      : [];
  return {
    name,
    identifier: tool.identifier,
    options: [...shared, ...trust, ...rest],
    takesRequest: !isRuntimeOlder,
  };
}

function option(key: string, value: string): string {
  return key === value ? key : `${key}: ${value}`;
}

function useOption({ use }: KeptOptions): string[] {
  return use.length > 0
    ? [option("use", soleSpread(use) ?? `[${use.join(", ")}]`)]
    : [];
}

/** The siblings' context, with the objects that `--context` names. */
function contextOption(kept: KeptOptions, given: readonly string[]): string[] {
  const own = given.map((each) => option(each.replace(/.*\./, ""), each));
  const keyOf = (field: string): string => field.replace(/:[^]*/, "");
  const fields = [
    ...kept.fields.filter((each) => !own.map(keyOf).includes(keyOf(each))),
    ...own,
  ];
  // What --context names is read at each call, so it may be assigned later.
  const isLazy = own.length > 0 && !kept.frame?.includes("=>");
  const frame = isLazy ? `() => (${HOLES.tool})` : kept.frame;
  const value = frame?.replace(HOLES.tool, () => `{ ${fields.join(", ")} }`);
  return value === undefined ? [] : [option("context", value)];
}

/** `x`, where the items are only `...x`. */
function soleSpread([first, ...others]: string[]): string | undefined {
  return others.length === 0 && first?.startsWith("...")
    ? first.slice(3)
    : undefined;
}

function objectOf(members: string[]): string {
  return soleSpread(members) ?? `{ ${members.join(", ")} }`;
}

/** `stockDeleteAlertTool, { approval: "host" }` */
export function toolArguments({ identifier, options }: EntryParts): string {
  return options.length > 0
    ? `${identifier}, ${objectOf(options)}`
    : identifier;
}

export function listEntry(
  parts: EntryParts,
  wrapper: string | undefined,
  isRecord: boolean,
): string {
  const adapted = wrapper
    ? `${wrapper}(${toolArguments(parts)})`
    : parts.identifier;
  const value = parts.around?.(adapted) ?? adapted;
  // The key is the name that the model sees, so it is never a shorthand.
  const key = parts.name.startsWith('"')
    ? propertyKey(parts.name.slice(1, -1))
    : `[${parts.name}]`;
  return isRecord ? `${key}: ${value}` : value;
}

/** The entry as the framework usually has it, for pasting by hand. */
export function usualEntry(
  parts: EntryParts,
  { finder, wrapper, server }: Framework,
  isLowLevel: boolean,
): string[] {
  const { name, identifier } = parts;
  if (isLowLevel && server) {
    const { lister, caller } = server.lowLevel;
    const call = toolArguments({
      ...parts,
      identifier: `${identifier}, request.params.arguments`,
      options: [
        ...parts.options,
        ...(parts.takesRequest ? ["server", "extra"] : []),
      ],
    });
    return [
      `${lister}(${identifier}), // in the list that tools/list returns`,
      `case ${name}: return ${caller}(${call}); // in the tools/call handler${parts.takesRequest ? ", which takes (request, extra)" : ""}`,
    ];
  }
  if (finder === "server")
    return [
      `${wrapper}(server, ${toolArguments(parts)}); // where the server is made`,
    ];
  if (finder !== "registry")
    return [`${listEntry(parts, wrapper, finder.shape === "record")},`];
  return [
    `{ name: ${name}, description: ${identifier}.description, parameters: ${identifier}.inputJsonSchema }`,
    `const result = await ${identifier}.run(args); // { ok, text } or { ok, message }`,
  ];
}

export type EntryKind = "statement" | keyof typeof FRAMES;

// The comment keeps what is around the entry broken over lines.
const FRAMES = {
  element: ["x = [", "]"],
  property: ["x = {", "}"],
  case: ["switch (x) {", "}"],
  classMember: ["class X {", "}"],
  typeMember: ["interface X {", "}"],
};

/** Formats one entry alone, to fit `printWidth` columns. */
export async function formatEntry(
  code: string,
  kind: EntryKind,
  printWidth: number,
  format: FormatOptions,
): Promise<string> {
  const options = { ...format, endOfLine: "lf", printWidth } as const;
  if (kind === "statement") return (await formatCode(code, options)).trim();
  const [open, close] = FRAMES[kind];
  const whole = await formatCode(`${open}\n//\n${code}${close}`, {
    ...options,
    printWidth: printWidth + (format.tabWidth ?? 2),
  });
  const lines = whole.trim().split("\n").slice(2, -1);
  const depth = lines[0]?.search(/\S/) ?? 0;
  return lines
    .map((line) => line.slice(depth))
    .join("\n")
    .replace(/,$/, "");
}
