import { posix } from "node:path";
import { assertInside } from "../files/paths.js";
import { type Inventory, inventoryOf } from "../inventory/inventory.js";
import { DEFAULT_MAX_RESULT_CHARS } from "../model/choices.js";
import { type FoundTool, isUnknown, labelOf } from "../model/contract.js";
import { entriesOf, type Schema } from "../model/schema-nodes.js";
import { byLabel, safetyFlagsOf } from "../model/summary.js";
import type { Project } from "../project/project.js";
import { isRecord } from "../util/json.js";
import { markdownCode } from "../util/markdown.js";
import { eolIn } from "../util/text.js";

const MARK = "<!-- Written by `create-agent-tool sync`. Do not edit. -->";

const COMPUTED = "computed";

/** Whether a file can be written over without losing anyone's text. */
export function isCatalog(text: string | undefined): boolean {
  return !text?.trim() || text.includes(MARK);
}

/** A parameter's type, as far as source shows it. */
function typeOf(field: Schema): string | undefined {
  const [only = field, ...others] = [field.anyOf ?? []]
    .flat()
    .filter(isRecord)
    .filter(({ type }) => type !== "null");
  if (others.length > 0) return undefined;
  if (only !== field) return typeOf(only);
  if ("enum" in field) return "enum";
  const [type] = [field.type].flat();
  const item = type === "array" && isRecord(field.items) && typeOf(field.items);
  if (item) return `${item}[]`;
  return typeof type === "string" && /^\w+$/.test(type) ? type : undefined;
}

function parametersOf(tool: FoundTool): string {
  const { properties, required } = tool.inputSchema ?? {};
  const names = entriesOf(properties).map(([key, field]) => {
    const path = `inputSchema.properties.${key}`;
    const isOptional =
      ![required].flat().includes(key) &&
      !(isUnknown(tool, path) && isUnknown(tool, "inputSchema.required"));
    const type = isUnknown(tool, `${path}.enum`) ? "enum" : typeOf(field);
    return markdownCode(isOptional ? `${key}?` : key, type && `: ${type}`);
  });
  const more = isUnknown(tool, "inputSchema", "inputSchema.properties")
    ? [COMPUTED]
    : [];
  return [...names, ...more].join(", ") || "none";
}

function safetyCells(tool: FoundTool): string[] {
  const isGuarded = tool.form === "guarded";
  // The runtime gives a flag that is left out its cautious value. Nothing does so for a repo's tool.
  const values = isGuarded
    ? {
        ...safetyFlagsOf(tool),
        maxResultChars: tool.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS,
      }
    : { ...tool, maxResultChars: "none" };
  return (
    [
      "isReadOnly",
      "isDestructive",
      "isConcurrencySafe",
      "maxResultChars",
    ] as const
  ).map((key) => {
    const value = values[key] ?? "undeclared";
    if (isUnknown(tool, key)) return COMPUTED;
    return typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
  });
}

const HEADINGS = [
  "Tool",
  "Parameters",
  "Read-only",
  "Destructive",
  "Concurrency-safe",
  "Max result",
];

/**
 * Padding would make one longer cell a change to every row. So rows have none,
 * prettier is told to add none, and a stored row that still holds is kept as it is.
 */
function render(tools: readonly FoundTool[], stored: string): string {
  const toRow = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const keyOf = (line: string): string =>
    line.replace(/\s/g, "").replace(/-{3,}/g, "---");
  const kept = new Map(
    stored.split(/\r?\n/).map((line) => [keyOf(line), line]),
  );
  const rows = tools
    .map((tool) => ({
      tool,
      row: toRow([
        markdownCode(labelOf(tool)),
        parametersOf(tool),
        ...safetyCells(tool),
      ]),
    }))
    .sort(
      (a, b) =>
        byLabel(a.tool, b.tool) ||
        Number(a.row > b.row) - Number(a.row < b.row),
    )
    .map(({ row }) => row);
  const table = [
    toRow(HEADINGS),
    toRow(HEADINGS.map(() => "---")),
    ...rows,
  ].map((row) => kept.get(keyOf(row)) ?? row);
  return [
    "# Agent tools",
    "",
    MARK,
    "",
    "<!-- prettier-ignore -->",
    ...table,
    "",
  ].join("\n");
}

/** A table's rows as they read, blind to padding and line endings. */
function rowsOf(markdown: string): { row: string; line: number }[] {
  return markdown
    .split("\n")
    .map((text, index) => ({ row: text.replace(/\s/g, ""), line: index + 1 }))
    .filter(({ row }) => /^\|.*\w/.test(row));
}

/**
 * Whether a stored row says nothing that a fresh one contradicts. A release that
 * reads more of source than an earlier one must not make its catalogs stale.
 */
function agrees(stored: string, fresh = ""): boolean {
  const [had, wanted] = [stored.split("|"), fresh.split("|")];
  const isSameParameter = (old: string, now = ""): boolean =>
    old === now ||
    (!old.includes(":") &&
      old.replace("?", "") === now.replace(/\??(:.*)?`$/, "`")) ||
    old === now.replace(/:.*\[\]/, ":array");
  const isSameCell = (cell: string, now = ""): boolean => {
    const [olds, news] = [cell.split(","), now.split(",")];
    if (olds.at(-1) === COMPUTED)
      return olds
        .slice(0, -1)
        .every((old) => news.some((each) => isSameParameter(old, each)));
    return (
      olds.length === news.length &&
      olds.every((old, at) => isSameParameter(old, news[at]))
    );
  };
  return (
    had.length === wanted.length &&
    had.every((cell, at) => isSameCell(cell, wanted[at]))
  );
}

export interface StaleCatalog {
  path: string;
  line: number;
  /** `foreign` is a file of other text, which is never written over. */
  state: "missing" | "differs" | "foreign";
  text: string;
}

export function staleCatalog(inventory: Inventory): StaleCatalog | undefined {
  const { project } = inventory;
  const { config, draft, root } = project;
  if (config.catalog === undefined) return undefined;
  const path = posix.normalize(config.catalog.replaceAll("\\", "/"));
  assertInside(root, path);
  const present = draft.read(path);
  // A catalog from before the second ruleset has only the guarded tools.
  const tools = (config.ruleset ?? 1) > 1 ? inventory.tools : inventory.guarded;
  const fresh = render(tools, present ?? "");
  const [had, wanted] = [rowsOf(present ?? ""), rowsOf(fresh)];
  const differing = had.find(({ row }, at) => !agrees(row, wanted[at]?.row));
  if (!differing && had.length === wanted.length) return undefined;
  return {
    path,
    line: (differing ?? had.at(-1))?.line ?? 1,
    state:
      present === undefined
        ? "missing"
        : isCatalog(present)
          ? "differs"
          : "foreign",
    text: fresh.replaceAll("\n", eolIn(present ?? "")),
  };
}

/** Brings the catalog, if one is kept, in step with the tools as the draft has them. */
export function updateCatalog(project: Project): void {
  if (project.config.catalog === undefined) return;
  const inventory = inventoryOf(project);
  inventory.assertGuardedParse();
  const stale = staleCatalog(inventory);
  if (stale && stale.state !== "foreign")
    project.draft.write(stale.path, stale.text);
}
