import type {
  Change,
  Snapshot,
  ToolSnapshot,
  Unread,
} from "../../model/change.js";
import { pairTools } from "./pair.js";
import { ofNewTool } from "./power.js";
import { compareTool } from "./tool.js";

export interface ToolChange extends Omit<Change, "at"> {
  /** What its tool was called, and what it is called now. None for a change to a file or a list. */
  names: string[];
  file: string;
  line?: number | undefined;
}

/** What a model and its callers will see differently, and what gained power or lost a guard. */
export function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
): ToolChange[] {
  const { pairs, removed, added } = pairTools(before.tools, after.tools);
  return [
    ...pairs.flatMap((pair) =>
      compareTool(...pair).map((change) => about(pair, change)),
    ),
    ...added.map((tool) =>
      about([tool], ifUnread(tool, before) ?? ofNewTool(tool)),
    ),
    ...removed.map((tool) =>
      about([tool], ifUnread(tool, after) ?? ofRemovedTool(tool)),
    ),
    ...ofLists(before, after),
    ...ofUnread(before, after),
  ];
}

function about(
  tools: [ToolSnapshot, ...ToolSnapshot[]],
  { at, ...change }: Change,
): ToolChange {
  const { file, line } = at ?? (tools[1] ?? tools[0]).at;
  return { ...change, names: tools.map(({ name }) => name), file, line };
}

function ofRemovedTool({ registered }: ToolSnapshot): Change {
  const rule = "tool-removed";
  return registered === false
    ? { kind: "info", rule, message: "removed, and was not registered" }
    : { kind: "breaking", rule, message: "removed" };
}

/** A tool may be where the other side could not be read. */
function ifUnread({ at }: ToolSnapshot, other: Snapshot): Change | undefined {
  const isHidden = other.unread.some(
    ({ file }) => file === "." || `${at.file}/`.startsWith(`${file}/`),
  );
  const message = "cannot be compared, since one side of its file was not read";
  return isHidden
    ? { kind: "unknown", rule: "file-unread", message }
    : undefined;
}

function ofLists(before: Snapshot, after: Snapshot): ToolChange[] {
  const only = (one: Snapshot, other: Snapshot): Snapshot["lists"] => {
    const known = new Set(other.lists.map(({ hash }) => hash));
    return one.lists.filter(({ hash }) => !known.has(hash));
  };
  // A list that changed is on both sides, and is reported where it is now.
  const fresh = only(after, before);
  return [...fresh, ...only(before, after).slice(fresh.length)].map(
    ({ file, line }) => ({
      kind: "unknown",
      rule: "unknown-changed",
      message:
        "the code that offers tools here changed, and only running would show them all",
      names: [],
      file,
      line,
    }),
  );
}

/** The files that were not read, unless their text is the same on both sides. */
function ofUnread(before: Snapshot, after: Snapshot): ToolChange[] {
  const byFile = ({ unread }: Snapshot): Map<string, Unread> =>
    new Map(unread.map((each) => [each.file, each]));
  const [was, is] = [byFile(before), byFile(after)];
  return [...new Map([...was, ...is]).values()]
    .filter(
      ({ file, hash }) => !hash || was.get(file)?.hash !== is.get(file)?.hash,
    )
    .map(({ file, line, message }) => ({
      kind: "unknown",
      rule: "file-unread",
      message: `not read${is.has(file) ? "" : " at the ref"}, so its tools are not compared: ${message}`,
      names: [],
      file,
      line: is.has(file) ? line : undefined,
    }));
}
