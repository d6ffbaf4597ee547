import type { Schema } from "./schema-nodes.js";

/** A part of a contract, such as `description` or `inputSchema.properties.city.enum`. */
export type FieldPath = string;

/** Stands as a keyword for the checks of a value that JSON Schema cannot say, such as a refinement. */
export const CHECKS = "checks";

/** What a model and its client see of a tool, as its source or a `tools/list` shows it. */
export interface Contract {
  name?: string | undefined;
  description?: string | undefined;
  title?: string | undefined;
  prompt?: string | undefined;
  inputSchema?: Schema | undefined;
  outputSchema?: Schema | undefined;
  /** A flag that is absent is undeclared, unless `unknown` names it. */
  isReadOnly?: boolean | undefined;
  isDestructive?: boolean | undefined;
  isConcurrencySafe?: boolean | undefined;
  maxResultChars?: number | undefined;
  /** The parts that only running the code would show. Rules pass over them. */
  unknown: FieldPath[];
  /** Absent for a tool that comes from a `tools/list`. */
  source?: ToolSource | undefined;
}

export interface Span {
  file: string;
  line: number;
  start: number;
  end: number;
}

export interface ToolSource {
  definition: Span;
  /** Where each field and each parameter is written. */
  fields: Record<FieldPath, Span>;
  /** The zod call that each parameter starts from, such as `coerce.boolean`. */
  builders: Record<FieldPath, string>;
  /** The zod calls behind an unknown keyword, and behind a schema's `CHECKS`. */
  calls?: Record<FieldPath, Span[]>;
  /** The variable or class that holds it, or `default`. */
  identifier: string | undefined;
}

/** `guarded` runs on our runtime. `repo` is a framework's own call, or the repo's own helper. */
export type Form = "guarded" | "repo";

/** A tool that exists, whoever wrote it. Plain data. */
export interface FoundTool extends Contract {
  form: Form;
  framework: string | undefined;
  source: ToolSource;
}

/** A tool's name, where source shows it for certain, and its place. It costs less to read than a contract. */
export interface ToolOutline {
  form: Form;
  name?: string | undefined;
  source: Pick<ToolSource, "definition" | "identifier">;
}

export interface RepoTool extends FoundTool {
  form: "repo";
  /** Whether the model is offered it; `null` where source cannot tell. */
  registered: boolean | null;
}

export interface GuardedTool extends FoundTool {
  form: "guarded";
  /** The keys of its definition, in the order written. */
  keys: string[];
  /** Its body is still the stub that `add` wrote. */
  isStub: boolean;
  takesContext: boolean;
  /** False when importing its file could not give it. */
  mayBeExported: boolean;
}

/** Whether source leaves any of these parts unknown. */
export function isUnknown(
  { unknown }: Contract,
  ...paths: FieldPath[]
): boolean {
  return paths.some((path) => unknown.includes(path));
}

export type ProjectTool = GuardedTool | RepoTool;

/** What to call a tool, also when its name is computed. */
export function labelOf({ name, source }: FoundTool): string {
  return name ?? source.identifier ?? source.definition.file;
}

export function fileOf({ source }: ToolOutline): string {
  return source.definition.file;
}

/** Where a part is written; failing that, the nearest part around it. */
export function spanOfField(
  { fields, definition }: ToolSource,
  path: FieldPath,
): Span {
  // Once loaded, a nullable value is a union, though its source shows none.
  const written = path.split(".anyOf.0").reduce((head, rest) => {
    const branch = `${head}.anyOf.0`;
    return (Object.hasOwn(fields, branch) ? branch : head) + rest;
  });
  for (let at = written; at; at = at.replace(/\.?[^.]*$/, "")) {
    if (Object.hasOwn(fields, at)) return fields[at] ?? definition;
  }
  return definition;
}

/** A place as messages and flags give it. */
export function addressOfLine({
  file,
  line,
}: Pick<Span, "file" | "line">): string {
  return `${file}:${line}`;
}

export function isInSpan(inner: Span, outer: Span): boolean {
  return (
    inner.file === outer.file &&
    inner.start >= outer.start &&
    inner.end <= outer.end
  );
}
