import { posix } from "node:path";
import { assertInside } from "../files/paths.js";
import { type Inventory, inventoryOf } from "../inventory/inventory.js";
import { type GuardedTool, isUnknown, labelOf } from "../model/contract.js";
import { entriesOf, type Schema } from "../model/schema-nodes.js";
import { byLabel, entryOf } from "../model/summary.js";
import type { Project } from "../project/project.js";
import { isRecord } from "../util/json.js";
import { markdownCode } from "../util/markdown.js";
import { padded } from "../util/table.js";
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

function parametersOf(tool: GuardedTool): string {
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

function safetyCells(tool: GuardedTool): string[] {
  const entry = entryOf(tool);
  const words = { true: "yes", false: "no", null: "undeclared" };
  return (
    [
      "isReadOnly",
      "isDestructive",
      "isConcurrencySafe",
      "maxResultChars",
    ] as const
  ).map((key) => {
    if (isUnknown(tool, key)) return COMPUTED;
    return key === "maxResultChars"
      ? String(entry[key])
      : words[`${entry[key]}`];
  });
}

// Laid out as prettier would, so that a format check passes it too.
function render(tools: readonly GuardedTool[]): string {
  const [headings = [], ...rows] = padded([
    [
      "Tool",
      "Parameters",
      "Read-only",
      "Destructive",
      "Concurrency-safe",
      "Max result",
    ],
    ...tools
      .toSorted(byLabel)
      .map((tool) => [
        markdownCode(labelOf(tool)),
        parametersOf(tool),
        ...safetyCells(tool),
      ]),
  ]);
  const rule = headings.map(({ length }) => "-".repeat(length));
  const table = [headings, rule, ...rows].map(
    (row) => `| ${row.join(" | ")} |`,
  );
  return ["# Agent tools", "", MARK, "", ...table, ""].join("\n");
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

export function staleCatalog({
  project,
  guarded,
}: Inventory): StaleCatalog | undefined {
  const { config, draft, root } = project;
  if (config.catalog === undefined) return undefined;
  const path = posix.normalize(config.catalog.replaceAll("\\", "/"));
  assertInside(root, path);
  const present = draft.read(path);
  const fresh = render(guarded);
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
