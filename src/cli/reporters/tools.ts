import { addressOfLine } from "../../model/contract.js";
import { chainOf } from "../../model/effects.js";
import type { InventoryEntry } from "../../model/inventory-entry.js";
import {
  entriesOf,
  type Schema,
  type Subschema,
  subschemasOf,
} from "../../model/schema-nodes.js";
import { isRecord } from "../../util/json.js";
import { counted, inert, inertLines } from "../../util/text.js";
import { noteLines, paint } from "./print.js";
import { wrapped } from "./wrap.js";

const NO_TOOLS = "No tools found. Add one with: create-agent-tool add";
const MIN_FILE_WIDTH = 12;
const GAPS = {
  "handler-not-found": "Unknown: its handler was not found in the source.",
  "cut-short": "Some of its calls could not be followed.",
};

/** The table of tools, within `columns`. A name is never cut, since it is what `list <name>` takes. */
export function tableLines(
  tools: readonly InventoryEntry[],
  warnings: readonly string[],
  columns: number,
): string[] {
  const notes = warnings.flatMap((warning) => noteLines(warning, columns));
  if (tools.length === 0) return [NO_TOOLS, ...notes];

  const rows = [
    ["Tool", "Safety", "Offered", "File"],
    ...tools.map((tool) => [
      inert(tool.name),
      safetyOf(tool),
      answer(tool.registered),
      inert(addressOfLine(tool)),
    ]),
  ];
  const widthOf = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const [safetyWidth, offeredWidth] = [widthOf(1), widthOf(2)];
  const room = columns - safetyWidth - offeredWidth - 6;
  const nameWidth = Math.min(widthOf(0), Math.max(room - MIN_FILE_WIDTH, 0));
  const [headings = "", ...lines] = rows.flatMap(
    ([name = "", safety = "", offered = "", file = ""]) => {
      const cells = [
        safety.padEnd(safetyWidth),
        offered.padEnd(offeredWidth),
        shortened(file, room - nameWidth),
      ].join("  ");
      const lead =
        name.length > nameWidth
          ? [name, " ".repeat(nameWidth)]
          : [name.padEnd(nameWidth)];
      return [...lead.slice(0, -1), `${lead.at(-1)}  ${cells}`];
    },
  );
  const frameworks = [
    ...new Set(tools.flatMap(({ framework }) => framework ?? [])),
  ]
    .sort()
    .join(", ");
  const total = `${counted(tools.length, "tool")}${frameworks && ` (${frameworks})`}. See one whole: create-agent-tool list <name>`;
  return [
    paint("bold", headings),
    ...lines,
    "",
    ...notes,
    ...wrapped(total, columns),
  ];
}

/** A path with its last folders left out: the first name the package. */
function shortened(path: string, width: number): string {
  if (path.length <= width) return path;
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  const text = (): string => [...folders, "…", name].join("/");
  while (folders.length > 0 && text().length > width) folders.pop();
  return text().length <= width
    ? text()
    : `…${name.slice(1 - Math.max(width, MIN_FILE_WIDTH))}`;
}

function answer(value: boolean | null): string {
  return value === null ? "unknown" : value ? "yes" : "no";
}

function safetyOf({
  isReadOnly,
  isDestructive,
  unknown,
  hints,
}: InventoryEntry): string {
  if (isDestructive) return "destructive";
  if (isReadOnly) return "read-only";
  if (unknown.includes("isReadOnly") || unknown.includes("isDestructive"))
    return "unknown";
  if (isDestructive === false) return "additive";
  return hints.readOnlyHint === false ? "writes" : "undeclared";
}

/** One tool, whole. */
export function toolLines(tool: InventoryEntry, columns: number): string[] {
  const form =
    tool.form === "guarded"
      ? "guarded: the runtime enforces its flags"
      : "repo: not on our runtime, so nothing of ours enforces a flag";
  const facts = [
    ["File", addressOfLine(tool)],
    ["Framework", tool.framework ?? "not known"],
    ["Form", form],
    ["Offered", answer(tool.registered)],
    ["Safety", safetyOf(tool)],
    ...(tool.unknown.length > 0 ? [["Unknown", tool.unknown.join(", ")]] : []),
  ];
  const prose = (text: string, lead: string): string[] =>
    inertLines(text.trim())
      .split("\n")
      .flatMap((line) => wrapped(lead + line, columns, lead));
  const parameters = subschemasOf(tool.inputSchema);
  const required = new Set(
    parameters.flatMap(({ schema }) =>
      entriesOf(schema.properties)
        .filter(([key]) => [schema.required].flat().includes(key))
        .map(([, field]) => field),
    ),
  );
  const lines = parameters
    .filter(({ key }) => key !== undefined)
    .toSorted(inWrittenOrder(parameters))
    .flatMap(({ schema, path }) => [
      ...wrapped(
        inert(
          `  ${path}${required.has(schema) ? "" : "?"}: ${typeText(schema)}${"default" in schema ? ` = ${JSON.stringify(schema.default)}` : ""}`,
        ),
        columns,
      ),
      ...(typeof schema.description === "string"
        ? prose(schema.description, "      ")
        : []),
    ]);
  const mayHaveMore = tool.unknown.some((path) =>
    /^inputSchema(\.properties)?$/.test(path),
  );
  return [
    paint("bold", inert(tool.name)),
    ...facts.flatMap(([label = "", text = ""]) =>
      wrapped(`  ${label.padEnd(11)}${inert(text)}`, columns, " ".repeat(13)),
    ),
    "",
    ...prose(
      tool.description ??
        (tool.unknown.includes("description")
          ? "(Only running would show its description.)"
          : "(No description.)"),
      "  ",
    ),
    "",
    paint("bold", "Parameters"),
    ...lines,
    ...(mayHaveMore
      ? [
          `  (Only running would show ${lines.length > 0 ? "whether these are all" : "them"}.)`,
        ]
      : lines.length === 0
        ? ["  (None.)"]
        : []),
    "",
    paint("bold", "Effects"),
    ...effectLines(tool, columns),
    "",
    ...wrapped(inert(tool.summary), columns),
  ];
}

function effectLines(
  { effects = [], effectsGap }: InventoryEntry,
  columns: number,
): string[] {
  const note = effectsGap
    ? GAPS[effectsGap]
    : effects.length === 0 && "None found, which is no proof of none.";
  return [
    ...effects.flatMap((effect) => [
      inert(`  ${effect.kind} at ${addressOfLine(effect)}`),
      ...wrapped(inert(`      ${chainOf(effect)}`), columns, "      "),
    ]),
    ...(note ? wrapped(`  (${note})`, columns, "  ") : []),
  ];
}

/** Puts each nested parameter below the one that holds it. */
function inWrittenOrder(
  all: readonly Subschema[],
): (a: Subschema, b: Subschema) => number {
  const indexes = new Map(
    all.map(({ pointer }, index) => [pointer, String(index).padStart(6, "0")]),
  );
  const keyOf = ({ pointer }: Subschema): string =>
    pointer
      .split(".")
      .map(
        (_step, at, steps) =>
          indexes.get(steps.slice(0, at + 1).join(".")) ?? "",
      )
      .join("");
  return (a, b) => (keyOf(a) < keyOf(b) ? -1 : 1);
}

function typeText(schema: Schema): string {
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(values))
    return values.map((value) => JSON.stringify(value)).join(" | ");
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches))
    return [...new Set(branches.filter(isRecord).map(typeText))].join(" | ");
  const item = isRecord(schema.items) ? typeText(schema.items) : "any";
  const types = [schema.type ?? "any"].flat().map(String);
  return types
    .map((type) =>
      type === "array" ? `${item.includes("|") ? `(${item})` : item}[]` : type,
    )
    .join(" | ");
}
