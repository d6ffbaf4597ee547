/** A name that one file can import from another, or from a package. */
export interface Imported {
  name: string;
  /** Also `default` or `*`. */
  exported: string;
  from: { file: string } | { module: string };
}

/** A type as code, with the names that the code needs. */
export interface WrittenType {
  code: string;
  imports: Imported[];
}

/** Where a value has dates, which JSON carries as text. */
export type Dates = { mayBeAbsent?: boolean; mayBeNull?: boolean } & (
  | { kind: "date" }
  | { kind: "array" | "record"; of: Dates }
  | { kind: "object"; fields: Record<string, Dates> }
);

/** What a tool passes for one parameter of a function. */
export type Argument = {
  /** The parameter's name. */
  name: string;
  type: WrittenType;
  isOptional: boolean;
} & (
  | InputArgument
  | ContextArgument
  | { source: "env"; variable: string }
  | { source: "signal" | "none" }
);

export interface InputArgument {
  source: "input";
  /** For a lone object, its keys: they are the tool's own parameters. */
  flattened?: string[] | undefined;
  dates?: Dates | undefined;
  /** Its type says more than a schema can, as an enum's does. */
  needsCast: boolean;
  isRest: boolean;
  /** The key under which an object takes the call's signal. */
  signalKey?: string | undefined;
}

export interface ContextArgument {
  source: "context";
  /** What the app calls the object, such as `db` or `this.db`. */
  variable: string;
  /** Its type, for a message. */
  typeText: string;
  /** The project's one export of that name and type, if there is one. */
  exported?: Imported | undefined;
}

/** The body of a tool that is made from a function. */
export interface FunctionCall {
  callee: Imported & { from: { file: string } };
  isAsync: boolean;
  args: Argument[];
  returns: "nothing" | "text" | "data";
  /** The result may be `null` or `undefined`. */
  mayBeAbsent: boolean;
  /** The result goes under the key `result`, where an output schema must be an object's. */
  wrapsResult?: boolean;
}

export function contextOf({
  args,
}: FunctionCall): (Argument & ContextArgument)[] {
  return args.filter((each) => each.source === "context");
}
