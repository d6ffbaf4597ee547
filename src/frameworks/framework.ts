import type { Approval } from "../model/choices.js";
import type { PeerRanges, Requirement } from "../model/requirement.js";
import type { Schema } from "../model/schema-nodes.js";

export interface FrameworkPackage extends Requirement {
  /** The file in `references/` that adapts tools to it. */
  adapter: string;
  /** Stands in for its manifest until it is installed. */
  peers?: PeerRanges;
  /** The packages that are built on it, each with the versions that are. */
  broughtBy?: Record<string, string>;
  /** The template of a first server, for a framework that is one. */
  serverTemplate?: string;
}

/** How an agent framework is handed its tools. */
export interface Consumers {
  shape: "array" | "record";
  /** Its exports that take `{ tools }`. */
  exports: string[];
  /** Methods, on any object, that take `{ tools }`. */
  methods?: string[];

  /** Its exports that make a tool, or are a tool's type. */
  tools: RegExp;
  /** The option without which a call ends before the model reads a result. */
  loopOption?: string;
  /** The options that narrow the tools on offer, and the hooks that may return them. */
  activeTools?: { keys: string[]; hooks: string[] };
}

/** Calls that make a tool. Their arguments are told apart by what they hold. */
export interface DefinitionPattern {
  /** Functions and classes that its modules export. */
  exports?: string[];
  /** Methods of its objects. */
  methods?: string[];
  /** The call also offers the tool to the model. */
  registers?: boolean;
  /** What a tool takes if it is given no schema. */
  defaultSchema?: Schema;
}

export interface Native {
  /** A statement on a server, an entry of a list or record, or a module of a scanned folder. */
  place: "server" | "array" | "record" | "folder";
  schema: "zod" | "shape" | "json";
  /** What the template needs, by module. */
  imports?: Record<string, string>;
  /** The exports that make the server or instance whose method defines a tool. */
  hosts?: string[];
  /** The methods, on any object, and the exports that take `{ tools }`. */
  takers?: string[];
  /** The release from which the template's current spelling works. */
  current?: Since;
  /** The app's own loop must call the handler. */
  isRaw?: boolean;
}

/** What a handler gives back: any value, text, or MCP's `{ content }`. */
export type ResultKind = "value" | "text" | "content";

/** The first release of a package that has a feature. With none, all have it. */
export interface Since {
  since?: { name: string; version: string };
}

/** How a framework's tools are written. Plain data, so it loads at no cost. */
export interface KnownFramework<Id extends string = string> {
  id: Id;
  label: string;
  modules: RegExp;
  definitions: DefinitionPattern[];
  /** The model sees a tool under its key in a record. */
  isNamedByKey?: boolean;
  /** The characters of a name that the model sees as `_`. */
  replacedInNames?: RegExp;
  /** The tools that its packages export, and the names that the model sees. */
  readyMade?: Record<string, string>;
  /** Its exports and methods that take a list of tools itself. */
  listCalls?: string[];
  /** The key of its lists of tools, if that is not `tools`. */
  listKey?: string;
  /** Marks the code that answers a request for the list. */
  listHandler?: RegExp;
  /** Marks the code that answers a call. */
  callHandler?: RegExp;
  /** Where a tool that is a plain object has its schema. */
  schemaKey?: string;
  /** How a repo's first tool is written, from `templates/native/<id>.hbs`. */
  native?: Native;
  /** Where its calls take MCP's hints: under `key`, or else as an argument. */
  hints?: Since & { key: string; argument?: "before-handler" | "last" };
  /** The field that makes it ask before a call. */
  approvalSwitch?: Since & { key: string };
  /** Where its calls take an output schema. */
  outputKey?: string;
  /** Its types refuse a handler that only throws, unless that has a return type. */
  needsResultType?: boolean;
  /** What its handlers give back, if not any value. */
  result?: ResultKind;
  /** By package, the way from a handler's second argument to the call's signal. */
  signal?: Record<string, string>;
  /** An optional parameter must also be nullable. */
  isStrict?: boolean;
  /** The member of a made tool that holds its name. */
  nameKey?: string;
  /** Each module of a folder is a tool. `configKey` leads to the folder in the `config` file. */
  discovery?: {
    dependency: string;
    config: string;
    configKey: string[];
    folder: string;
  };
}

export interface Server {
  /** The methods that register a tool, the current one first. */
  methods: string[];
  /** The modules that make standard output the protocol's. */
  stdio: RegExp;
  /** The adapter for a server that lists tools in one handler and calls them in another. */
  lowLevel: { adapter: string; lister: string; caller: string };
}

/** A framework that we have an adapter for. */
export interface Framework<
  Id extends string = string,
> extends KnownFramework<Id> {
  server?: Server;
  /** Alternatives. A project with none of them gets the first. */
  packages: FrameworkPackage[];
  /** How its registries are found. */
  finder: "registry" | "server" | Consumers;
  /** The adapter's function. */
  wrapper?: string;
  /** Ends the sentence "x is destructive: …". Where `--approval` applies, one ending for each choice. */
  approval: string | Record<Approval, string>;
  /** The choice that the wizard offers first, if not `ask`. */
  suggestedApproval?: Approval;
  /** The options that let a call past the host's prompt. */
  preApproval?: { listKey: string; modeKey: string; bypass: string };
  /** The version from which `approval` holds. Before it, only `approve` works. */
  approvalSince?: string;
}

export const NEEDS_APPROVE =
  "it is refused until you give it an approve(tool, input) option.";
