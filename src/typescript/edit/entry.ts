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
  inner: string[];
  outer: string[];
}

export const HOLES = {
  tool: "$tool$",
  name: "$name$",
  identifier: "$identifier$",
};

export function wrapParts(
  parts: EntryParts,
  { identifier }: Registrant,
  { inner, outer }: Wrapping = { inner: [], outer: [] },
): EntryParts {
  const wrap = (patterns: string[], code: string): string =>
    patterns.reduce(
      (held, pattern) =>
        pattern
          .replaceAll(HOLES.name, () => parts.name)
          .replaceAll(HOLES.identifier, () => identifier)
          .replace(HOLES.tool, () => held),
      code,
    );
  return {
    ...parts,
    identifier: wrap(inner, parts.identifier),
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
): EntryParts {
  const fields = context.map((each) =>
    each.includes(".") ? `${each.split(".").at(-1)}: ${each}` : each,
  );
  const lazy =
    fields.length > 0 ? [`context: () => ({ ${fields.join(", ")} })`] : [];
  const name = literal(tool.name);
  if (!isWrapped) {
    return {
      name,
      takesRequest: false,
      identifier:
        tool.identifier + lazy.map((each) => `.with({ ${each} })`).join(""),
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
    options: [...trust, ...lazy],
    takesRequest: !isRuntimeOlder,
  };
}

/** `stockDeleteAlertTool, { approval: "host" }` */
export function toolArguments({ identifier, options }: EntryParts): string {
  return options.length > 0
    ? `${identifier}, { ${options.join(", ")} }`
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
