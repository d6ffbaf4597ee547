import type { Contract, Span } from "./contract.js";
import type { Guard, Walk } from "./effects.js";
import type { Finding } from "./finding.js";

/** Worst first. */
export const CHANGE_KINDS = [
  "escalation",
  "breaking",
  "unknown",
  "info",
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** Its severity is `error` just where it fails the run. */
export interface DiffFinding extends Finding {
  kind: ChangeKind;
  /** Set where it would fail the run, but for `accept`. */
  accepted?: true;
}

export interface DiffOptions {
  /** Default: the merge base with the default branch. */
  ref?: string | undefined;
  /** Default: `breaking` and `escalation`. */
  failOn?: readonly ChangeKind[] | "none" | undefined;
  /** The tools whose changes do not fail the run. */
  accept?: readonly string[] | undefined;
  cwd?: string | undefined;
}

export interface DiffResult {
  ok: boolean;
  findings: DiffFinding[];
  /** An estimate for the definitions that a model is offered. */
  tokens: { before: number; after: number };
}

export type Place = Pick<Span, "file" | "line">;

/** One way in which a tool differs from what it was. */
export interface Change {
  kind: ChangeKind;
  rule: string;
  message: string;
  /** Default: the tool's definition. */
  at?: Place | undefined;
}

/** All that is compared of a tool at one revision. Its paths start at the workspace's root. */
export interface ToolSnapshot
  extends Omit<Contract, "source" | "unknown">, Walk {
  name: string;
  /** Its package. */
  folder: string;
  at: Place;
  identifier: string | undefined;
  /** Where each field and parameter is written. */
  places: Record<string, Place>;
  registered: boolean | null;
  /** A hash of the conditions around its registration, where it has any. */
  conditions?: string;
  /** In how many places code hands it on, as to two agents or servers. */
  offers: number;
  idempotentHint?: boolean | undefined;
  openWorldHint?: boolean | undefined;
  /** For each part that source does not show, by its path, a hash of the code behind it. */
  hashes: Record<string, string>;
  /** A hash of each field of the repo's own, such as `enabled`. */
  ownFields: Record<string, string>;
  /** Where the walk has a gap, a hash of the handler's code. */
  handler?: string;
  guards: Guard[];
  /** The conditions that fail a call, and are not known to be guards. */
  otherChecks: string[];
}

/** A file, or a package's folder, that may hide tools. */
export interface Unread {
  file: string;
  line?: number;
  message: string;
  /** Of its text. A folder has none. */
  hash?: string;
  /** Set where the fault is a limit of ours, and not the file's. */
  isSound?: boolean;
}

export interface Snapshot {
  tools: ToolSnapshot[];
  /** The lists and registrations of which only running would show every tool. */
  lists: (Place & { hash: string })[];
  unread: Unread[];
}
