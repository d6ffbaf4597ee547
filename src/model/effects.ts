import type { Span } from "./contract.js";

/** Something that a tool's code does beyond reading, and where. */
export interface Effect {
  kind: "deletes" | "writes" | "executes";
  file: string;
  line: number;
  /** The calls that lead there from the handler. The last is the evidence, such as `fetch DELETE`. */
  via: string[];
}

/** The result of following a tool's handler. */
export interface Walk {
  effects: Effect[];
  /** Why the project's own code may have more effects than these. */
  gap?: "handler-not-found" | "cut-short" | undefined;
}

/** Something that can refuse a call of a tool. */
export interface Guard {
  kind: "wrapper" | "check" | "approval" | "permission" | "scope";
  name: string;
  /** Of what it tests. Formatting, comments, moves and local names leave it the same. */
  fingerprint: string;
  span: Span;
  /** False for a check inside a helper that the handler calls for other work. */
  isDirect: boolean;
}

const MAX_CALLS_SHOWN = 8;

/** The calls that lead to an effect, on one line. */
export function chainOf({ via }: Effect): string {
  const hidden = via.length - MAX_CALLS_SHOWN;
  return (
    hidden > 1 ? via.toSpliced(4, hidden, `${hidden} more calls`) : via
  ).join(" → ");
}
