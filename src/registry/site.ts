import type {
  ArrayLiteralExpression,
  Node,
  ObjectLiteralExpression,
  Statement,
} from "ts-morph";
import type { Framework } from "../frameworks/framework.js";
import { pathOf } from "../syntax/parse.js";

export type List = ArrayLiteralExpression | ObjectLiteralExpression;

/** An array or record of tools. */
export interface ListPlace {
  kind: "list";
  list: List;
  /** The adapter's function around each entry. Without one, the bare tool. */
  wrapper: string | undefined;
}

/** A run of statements that each register a tool. */
export interface RunPlace {
  kind: "run";
  /** The unconditional ones, all in one block. May be empty. */
  run: Statement[];
  /** What a new statement follows, unless the run is sorted. */
  after: Statement;
  /** The call up to the tool: `registerMcpTool(server, `. */
  opening: string;
  /** The adapter's function in it, if any. */
  wrapper: string | undefined;
  /** Whether the tool's name goes before the tool. */
  takesName?: boolean;
}

/** A registry that we can see but not safely add to. */
export interface NoPlace {
  kind: "none";
  /** Ends the sentence "file:line …". */
  reason: string;
}

export type Place = ListPlace | RunPlace | NoPlace;

/** Somewhere that tools are registered. */
export interface Site {
  framework: Framework;
  /** The module that shows which of the framework's packages is in use. */
  importedAs?: string | undefined;
  node: Node;
  /** What `file#name` may call it. The first is the one that we print. */
  names: string[];
  /** False for a place that only `--register-in` should pick. */
  isCandidate: boolean;
  /** The entries that are already there. */
  siblings: Node[];
  place: Place;
}

export function addressOf(site: Site): string {
  return `${pathOf(site.node)}#${site.names[0]}`;
}

export function lineOf(node: Node): string {
  return `${pathOf(node)}:${node.getStartLineNumber()}`;
}

export function membersOf(list: List): Node[] {
  return "getElements" in list ? list.getElements() : list.getProperties();
}
