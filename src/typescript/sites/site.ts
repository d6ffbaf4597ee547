import type { Node, ObjectLiteralExpression } from "ts-morph";
import type { Framework } from "../../frameworks/framework.js";
import type { Span } from "../../model/contract.js";
import type { FunctionNode, List } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";

/** One tool as code, for a place to arrange. */
export interface EntryParts {
  /** Its name: a string, or a member of the repo's table of names. */
  name: string;
  identifier: string;
  /** Adapter options, each as `key: value`. */
  options: string[];
  /** Whether a low-level entry is given the request, so that it can ask should the tool ever be destructive. */
  takesRequest: boolean;
  /** Puts the repo's own calls around the adapter's. */
  around?: (adapted: string) => string;
}

/** An array or record of tools. */
export interface ListSite {
  kind: "list";
  list: List;
  /** The adapter's function around each entry. Without one, the bare tool. */
  wrapper: string | undefined;
  /** Set when `list` is an agent's options, which have no `tools` yet. */
  creates?: "array" | "record";
  /** Copies of the list that must stay in step with it. */
  mirroredLists?: List[];
}

/** A run of statements or `case` clauses, one per tool. */
export interface StatementSite {
  kind: "run";
  /** The ones that a new one joins, all in one block. May be empty. */
  run: Node[];
  /** What a new one follows, unless the run is sorted. */
  after: Node;
  /** The adapter's function that `write` uses, if any. */
  wrapper: string | undefined;
  /** What the server or registry is called there. */
  receiver: string;
  write(parts: EntryParts): string;
  /** Where tools that write go instead, behind the server's read-only mode. */
  forWriters?: { gate: Node; place: StatementSite } | undefined;
}

/** A low-level MCP server: a list that describes tools, and a run that calls them. */
interface DispatchSite {
  kind: "dispatch";
  listing: ListSite;
  calling: StatementSite;
  /** The function that holds that run. */
  handler: FunctionNode;
}

/** A registry that we can see but not safely add to. */
interface ClosedSite {
  kind: "none";
  /** Ends the sentence "file:line …". */
  reason: string;
}

export type SitePlace = ListSite | StatementSite | DispatchSite | ClosedSite;

/** Somewhere that tools are registered. */
export interface Site {
  framework: Framework;
  /** The module that shows which of the framework's packages is in use. */
  importedAs?: string | undefined;
  node: Node;
  at: Span;
  /** What `file#name` may call it. The first is the one that we print. */
  names: string[];
  /** False for a place that only `--register-in` should pick. */
  isCandidate: boolean;
  /** The entries that are already there. */
  siblings: Node[];
  place: SitePlace;
  /** The file in `references/` that it needs, if not the framework's usual one. */
  adapter?: string;
  /** A custom wrapper or base class of the repo's, which a plain entry would skip. */
  customWrapper?: CustomWrapper | undefined;
  /** The `{ tools }` objects that hand it to an agent. */
  consumers?: ObjectLiteralExpression[];
  /** The conditions and filters that decide, by name, which tools are offered. */
  gates?: Node[];
  /** How the siblings' names are written there, where the entries do not show it. */
  nameNodes?: Node[];
}

export interface CustomWrapper {
  /** Ends the sentence "file:line …". */
  reason: string;
  /** Whether our entry would still compile and work beside the others. */
  fits: boolean;
}

export type FoundSite = Omit<Site, "framework" | "at">;

export function addressOf(site: Site): string {
  return `${pathOf(site.node)}#${site.names[0]}`;
}
