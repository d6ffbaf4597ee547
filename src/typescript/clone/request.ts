import type { KnownFramework } from "../../frameworks/framework.js";
import type {
  Argument,
  ContextArgument,
  Imported,
} from "../../model/function-call.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { LintRules } from "../../project/lint.js";
import { refused } from "../../util/errors.js";
import type { Footprint } from "../footprint/footprint.js";
import type { Siblings } from "../footprint/siblings.js";
import type { Printer } from "./printer.js";

/** A tool to be written like one of its siblings. */
export interface CloneRequest {
  /** Under the name that the model will see. */
  spec: ToolSpec;
  /** For a field that shows it to people, where no `--title` is given. */
  title: string;
  sibling: Footprint;
  siblings: Siblings;
  /** The values that `--set` gives to fields of the repo's own. */
  set: ReadonlyMap<string, string>;
  dir: string | undefined;
  /** Stands between each value and its place in the code, for a template to be made or filled. */
  onValue?: ((placeholder: string, code: string) => string) | undefined;
  /** Gives other code for the definition, and any lines of imports that this needs. */
  onDefinition?: ((code: string) => string) | undefined;
}

/** What the steps of one clone share. */
export interface Cloning extends CloneRequest {
  framework: KnownFramework | undefined;
  /** The nearest tools that are written as the sibling is, itself among them. */
  peers: Footprint[];
  lint: LintRules;
  printer: Printer;
  report: CloneReport;
  /** What the copy of a file calls the function that the tool is made from. */
  calleeIn(path: string): string;
}

export function emptyReport(): CloneReport {
  return {
    copied: new Map(),
    settable: new Set(),
    guards: new Set(),
    hasStub: false,
    needsZod: false,
    notes: [],
  };
}

export interface CloneReport {
  /** The values of authority that were taken from a sibling, by field. */
  copied: Map<string, string>;
  /** The fields that `--set` could name. */
  settable: Set<string>;
  guards: Set<string>;
  /** The framework's approval switch, where it was turned on. */
  approvalSwitch?: string;
  hasStub: boolean;
  /** Set once a handler calls the function that the tool is made from. */
  work?: Work;
  /** A schema needs zod, and no sibling shows where it comes from. */
  needsZod: boolean;
  notes: string[];
}

/** A handler that calls a function, and what its file must import for that. */
interface Work {
  file: string;
  callee: string;
  /** The app's objects that are not in its scope. */
  context: (Argument & ContextArgument)[];
  types: Imported[];
  /** Checks that the sibling makes as part of its work, which is not copied. */
  skippedChecks: string[];
  isLoose: boolean;
  hasSignal: boolean;
  /** It gives a promise where its sibling may not, and no compiler would say. */
  mayGoUnawaited?: boolean;
}

export function cannotFollow(problem: string): Error {
  return refused(
    "cannot_follow",
    problem,
    "Name another tool with --like, or write this one by hand.",
  );
}
