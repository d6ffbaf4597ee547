import type { ToolSnapshot } from "../../model/change.js";
import { append } from "../../util/collections.js";

export interface Pairing {
  pairs: [before: ToolSnapshot, after: ToolSnapshot][];
  removed: ToolSnapshot[];
  added: ToolSnapshot[];
}

/** What a tool is known by. With a part missing, it is not known by that. */
type Key = (tool: ToolSnapshot) => unknown[];

const contractOf = (tool: ToolSnapshot): string =>
  JSON.stringify([
    tool.description,
    tool.inputSchema,
    tool.isReadOnly,
    tool.isDestructive,
  ]);
const parametersOf = ({ inputSchema }: ToolSnapshot): string | undefined =>
  Object.keys(inputSchema?.properties ?? {})
    .sort()
    .join() || undefined;

// The surest first, since two agents or packages may each have a tool of one name.
const SAME: Key[] = [
  ({ name, at, identifier }) => [name, at.file, identifier],
  (tool) => [tool.name, tool.at.file, contractOf(tool)],
  ({ name, at }) => [name, at.file],
  (tool) => [tool.name, tool.folder, contractOf(tool)],
  ({ name, folder, description }) => [name, folder, description],
  ({ name, folder }) => [name, folder],
];
const MOVED: Key[] = [
  ({ name, description }) => [name, description],
  (tool) => [tool.name, parametersOf(tool)],
];
const RENAMED: Key[] = [
  (tool) => [tool.folder, tool.description, contractOf(tool)],
  ({ at, identifier }) => [at.file, identifier],
  ({ folder, description }) => [folder, description],
];

/** Finds each tool at the other revision, wherever it moved and whatever it is now called. */
export function pairTools(
  before: readonly ToolSnapshot[],
  after: readonly ToolSnapshot[],
): Pairing {
  const pairs: Pairing["pairs"] = [];
  const [removed, added] = [new Set(before), new Set(after)];
  const pairBy = (key: Key, mustBeSole: boolean): void => {
    const later = grouped(added, key);
    for (const [id, group] of grouped(removed, key)) {
      const others = later.get(id) ?? [];
      if (mustBeSole && group.length + others.length > 2) continue;
      for (const [index, tool] of group.entries()) {
        const other = others[index];
        if (!other) break;
        pairs.push([tool, other]);
        removed.delete(tool);
        added.delete(other);
      }
    }
  };
  // The tools of a package that is gone can only have moved, so they go first.
  const kept = new Set(after.map(({ folder }) => folder));
  const orphaned = [...MOVED, ({ name }: ToolSnapshot) => [name]].map(
    (key): Key =>
      (tool) => [...key(tool), added.has(tool) || !kept.has(tool.folder)],
  );
  for (const key of [...SAME, ...orphaned, ...MOVED]) pairBy(key, false);
  for (const key of RENAMED) pairBy(key, true);
  return { pairs, removed: [...removed], added: [...added] };
}

function grouped(
  tools: Iterable<ToolSnapshot>,
  key: Key,
): Map<string, ToolSnapshot[]> {
  const groups = new Map<string, ToolSnapshot[]>();
  for (const tool of tools) {
    const parts = key(tool);
    if (parts.every(Boolean)) append(groups, JSON.stringify(parts), tool);
  }
  return groups;
}
