import * as z from "zod";
import { compareSnapshots, type ToolChange } from "../check/diff/compare.js";
import { Draft } from "../files/draft.js";
import { atRevision, mergeBase, withIgnored } from "../files/revision.js";
import { snapshotOf } from "../inventory/snapshot.js";
import {
  CHANGE_KINDS,
  type ChangeKind,
  type DiffFinding,
  type DiffOptions,
  type DiffResult,
  type Snapshot,
} from "../model/change.js";
import { tokensOf } from "../model/tokens.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import { hashOfText } from "../typescript/hashes/code-hash.js";
import { sharingParses } from "../typescript/modules/sources.js";
import { invalid, UserError } from "../util/errors.js";
import { counted, quote, shellWord } from "../util/text.js";
import { assertOptions } from "../util/validate.js";

const optionsSchema = z.strictObject({
  ref: z.string().optional(),
  failOn: z
    .union([z.array(z.enum(CHANGE_KINDS)), z.literal("none")])
    .optional(),
  accept: z.array(z.string()).optional(),
  cwd: z.string().optional(),
});

export interface DiffOutcome extends DiffResult {
  root: string;
  /** What the working tree was compared with. */
  base: string;
  toolCount: number;
  /** The names that several tools have, so that only a place tells them apart. */
  repeatedNames: Set<string | undefined>;
  warnings: string[];
}

export function diff(options: DiffOptions): DiffOutcome {
  assertOptions(
    optionsSchema,
    options,
    ` failOn is "none", or a list of: ${CHANGE_KINDS.join(", ")}.`,
  );
  const { ref, failOn = ["breaking", "escalation"], accept = [] } = options;
  const location = locate(options.cwd);
  const { root } = location;
  const { commit, branch } =
    ref === undefined ? mergeBase(root) : { commit: ref, branch: undefined };
  const project = openProject(location);
  const earlier = new Draft(
    root,
    withIgnored(atRevision(root, commit), project.draft),
  );
  const read = (role: "source" | "aside"): [Snapshot, Snapshot] =>
    sharingParses(() => [
      excused(() => snapshotOf(openProject(location, earlier), role)),
      snapshotOf(project, role),
    ]);
  const shipped = read("source");
  // As for `list`, examples count only where the project itself has no tools.
  const [before, after] = shipped.some(
    ({ tools, unread }) => tools.length + unread.length > 0,
  )
    ? shipped
    : read("aside");
  assertReadable(before, after, earlier);

  const findings = compareSnapshots(before, after)
    .map((change) => toFinding(change, failOn === "none" ? [] : failOn, accept))
    .sort(
      (a, b) =>
        CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) ||
        Number((a.tool ?? "") > (b.tool ?? "")) -
          Number((a.tool ?? "") < (b.tool ?? "")),
    );
  const tokens = (side: Snapshot): number =>
    offered(side).reduce((sum, tool) => sum + tokensOf(tool), 0);
  return {
    ok: findings.every(({ severity }) => severity !== "error"),
    findings,
    tokens: { before: tokens(before), after: tokens(after) },
    root,
    base: branch
      ? `${commit.slice(0, 7)}, the merge base with ${branch}`
      : commit,
    toolCount: offered(after).length,
    repeatedNames: new Set(
      [before, after].flatMap(({ tools }) =>
        tools
          .map(({ name }) => name)
          .sort()
          .filter((name, index, all) => name === all[index + 1]),
      ),
    ),
    warnings: warningsOf(before, after, accept),
  };
}

function offered({ tools }: Snapshot): Snapshot["tools"] {
  return tools.filter(({ registered }) => registered !== false);
}

function warningsOf(
  before: Snapshot,
  after: Snapshot,
  accept: readonly string[],
): string[] {
  const names = new Set(
    [...before.tools, ...after.tools].map(({ name }) => name),
  );
  const unfollowed = offered(after)
    .filter(({ gap }) => gap === "handler-not-found")
    .map(({ name }) => name);
  const { length } = unfollowed;
  return [
    names.size === 0 && "No tools were found, now or at the ref.",
    length > 0 &&
      `The effects of ${counted(length, "tool")} were not compared, since no handler was found: ${unfollowed.slice(0, 3).join(", ")}${length > 3 ? " and more" : ""}.`,
    ...accept.map(
      (name) =>
        !names.has(name) && `There is no tool named ${quote(name)} to accept.`,
    ),
  ].filter((each) => each !== false);
}

/** The past cannot be mended, so a fault in its code must not block the change that does. */
function excused(read: () => Snapshot): Snapshot {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError) || error.code === "unreadable_file")
      throw error;
    return {
      tools: [],
      lists: [],
      unread: [{ file: ".", message: error.message }],
    };
  }
}

/** A file that a change breaks could hide any other change. */
function assertReadable(
  before: Snapshot,
  after: Snapshot,
  earlier: Draft,
): void {
  const broken = after.unread.find(
    ({ file, hash, isSound }) =>
      !isSound &&
      hash !== hashOfText(earlier.read(file) ?? "") &&
      !before.unread.some((each) => each.file === file),
  );
  if (!broken) return;
  const { file, line, message } = broken;
  throw invalid(
    "syntax_error",
    `Cannot compare ${file}${line === undefined ? "" : `:${line}`}: ${message}`,
    "Fix it and run the command again.",
  );
}

const FIXES: Record<ChangeKind, string> = {
  escalation: "Check that the tool should have this power.",
  breaking:
    "Keep the old contract, or update the prompts and clients that rely on it.",
  unknown:
    "Read this change yourself, or run `create-agent-tool audit` on both sides.",
  info: "",
};

function toFinding(
  { kind, rule, message, names, file, line }: ToolChange,
  failOn: readonly ChangeKind[],
  accept: readonly string[],
): DiffFinding {
  const [tool] = names;
  const accepted =
    failOn.includes(kind) && names.some((name) => accept.includes(name));
  const isFailing = failOn.includes(kind) && !accepted;
  const advice =
    isFailing && tool
      ? ` If it is meant, pass --accept ${shellWord(tool)}.`
      : "";
  return {
    kind,
    rule,
    severity: isFailing ? "error" : kind === "info" ? "info" : "warning",
    message,
    fix: (FIXES[kind] + advice).trim(),
    ...(accepted && { accepted }),
    ...(tool !== undefined && { tool }),
    file,
    ...(line !== undefined && { line }),
  };
}
