import { invalid } from "../../util/errors.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { listOf } from "../json-schema/keywords.js";
import { type Document, isRemote } from "../json-schema/read-document.js";
import { type Linked, linkRefs, type Reach } from "../json-schema/refs.js";

export type Raw = Record<string, unknown>;

/** An API description of any supported version, with its `$ref`s checked. */
export interface Api extends Linked {
  label: string;
  root: Raw;
  /** Where it was published, for a relative server URL. */
  publishedAt: string | undefined;
  isSwagger: boolean;
  operations: Operation[];
  /** An object of the description, past its `$ref`; empty if there is none. */
  get(value: unknown): Raw;
}

export interface Operation {
  /** Its `operationId` where that is unique, else its address. */
  id: string;
  /** As `GET /pets/{id}`. */
  address: string;
  method: string;
  path: string;
  operationId: string | undefined;
  summary: string;
  tags: string[];
  raw: Raw;
  /** The path item, which holds what its operations share. */
  shared: Raw;
  /** Set if it has a tool already, which a `doubt` must not strand. */
  onDoubt?: ((reason: string) => void) | undefined;
}

const METHODS = /^(get|put|post|delete|options|head|patch|trace)$/;

export async function readApi(
  document: Document,
  options: { externalRefs?: Reach; source: string },
): Promise<Api> {
  const { label, value: root } = document;
  if (!isRecord(root) || !(root.openapi ?? root.swagger)) {
    throw invalid(
      "invalid_spec",
      `${label} is not an API description: it has no "openapi" or "swagger" version.`,
      "Give a Swagger 2.0 or OpenAPI 3.0 or 3.1 document. For tool definitions, use add --spec.",
    );
  }
  const version = textOf(root.openapi ?? root.swagger);
  if (!(root.openapi ? /^3(\.[01]\b.*)?$/ : /^2(\.0)?$/).test(version)) {
    throw invalid(
      "invalid_spec",
      `${label} has the version ${quote(version)}.`,
      "Convert it to Swagger 2.0, OpenAPI 3.0 or OpenAPI 3.1.",
    );
  }
  const linked = await linkRefs({ ...document, value: root }, options);
  const get = (value: unknown): Raw => {
    if (!isRecord(value)) return {};
    const { $ref, ...beside } = value;
    const target = typeof $ref === "string" ? linked.lookup($ref) : undefined;
    return isRecord(target) ? { ...target, ...beside } : value;
  };
  const operations = operationsOf(get(root.paths), get);
  if (operations.length === 0) {
    throw invalid(
      "invalid_spec",
      `${label} describes no operations.`,
      `Check its "paths".`,
    );
  }
  const publishedAt = isRemote(options.source) ? options.source : undefined;
  return {
    ...linked,
    label,
    root,
    publishedAt,
    isSwagger: !root.openapi,
    operations,
    get,
  };
}

function operationsOf(paths: Raw, get: Api["get"]): Operation[] {
  const found = Object.entries(paths).flatMap(([path, item]) => {
    const shared = path.startsWith("x-") ? {} : get(item);
    return Object.keys(shared)
      .filter((key) => METHODS.test(key.toLowerCase()) && isRecord(shared[key]))
      .map((key) => {
        const raw = get(shared[key]);
        const method = key.toUpperCase();
        return {
          address: `${method} ${path}`,
          method,
          path,
          operationId: textOf(raw.operationId) || undefined,
          summary: textOf(raw.summary),
          tags: listOf(raw.tags).map(textOf),
          raw,
          shared,
        };
      });
  });
  const uses = new Map<unknown, number>();
  for (const { operationId } of found)
    uses.set(operationId, (uses.get(operationId) ?? 0) + 1);
  return found.map((each) => ({
    ...each,
    id: (uses.get(each.operationId) === 1 && each.operationId) || each.address,
  }));
}

/** YAML reads an unquoted `404` or `2.0` as a number. */
export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number"
    ? String(value).trim()
    : "";
}

/** An operation that no tool can serve. The message is the reason. */
export class Unservable extends Error {}

/** A reason to skip an operation, though a tool can be written for it. */
export function doubt({ onDoubt }: Operation, reason: string): void {
  if (!onDoubt) throw new Unservable(reason);
  onDoubt(reason);
}
