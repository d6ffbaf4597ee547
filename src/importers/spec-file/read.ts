import type * as z from "zod";
import { identifierOf } from "../../model/name.js";
import type { Skipped } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { invalid, UserError } from "../../util/errors.js";
import { isRecord } from "../../util/json.js";
import { describeError } from "../../util/validate.js";
import { checkOptions } from "../flags/check-options.js";
import type { AddOptions, FormOptions } from "../flags/options.js";
import { readDocument } from "../json-schema/read-document.js";
import { buildEntry, defined } from "./entry.js";
import {
  entrySchema,
  listSchema,
  placementSchema,
  singleSchema,
} from "./format.js";
import type { Origin } from "./schemas.js";

export interface SpecFile {
  specs: ToolSpec[];
  warnings: string[];
  /** Set for a list: the tools that could not be made. */
  skipped?: Skipped[];
  /** Where the file says that tools go, under what the flags say. */
  placement?: FormOptions;
}

const HINT =
  "A spec is one tool ({ name, description, inputSchema }), a list of them, or a tools/list result.";

/** Reads the one tool, or the list of them, that `--spec` names. */
export async function readSpecFile(
  source: string,
  flags: AddOptions,
  cwd: string,
): Promise<SpecFile> {
  const origin = {
    ...(await readDocument(source, cwd)),
    externalRefs: flags.externalRefs,
  };
  const { label, value: whole } = origin;
  const value =
    isRecord(whole) && isRecord(whole.result) ? whole.result : whole;
  if (Array.isArray(value)) return readList(value, flags, origin);
  if (!isRecord(value))
    throw invalid("invalid_spec", `${label} is not a tool spec.`, HINT);
  if (value.openapi ?? value.swagger) {
    throw invalid(
      "invalid_spec",
      `${label} describes an API, not a tool.`,
      "Use the import command for it.",
    );
  }
  const placed = (file: object): FormOptions =>
    checkOptions({ ...placementSchema.parse(file), ...defined(flags) });
  if (!("tools" in value)) {
    const entry = checked(singleSchema, value, `${label}: `);
    const { spec, warnings } = await buildEntry(entry, flags, origin);
    return { specs: [spec], warnings, placement: placed(entry) };
  }
  const list = checked(listSchema, value, `${label}: `);
  const read = await readList(list.tools, flags, origin);
  if (list.nextCursor)
    read.warnings.push(
      `${label} is one page of a longer list: it has a nextCursor.`,
    );
  return { ...read, placement: placed(list) };
}

const FOR_ONE_TOOL = [
  "name",
  "action",
  "resource",
  "description",
  "title",
  "params",
  "returns",
  "examples",
] as const;

async function readList(
  entries: unknown[],
  flags: AddOptions,
  origin: Origin,
): Promise<SpecFile> {
  if (entries.length === 0)
    throw invalid("invalid_spec", `${origin.label} lists no tools.`, HINT);
  const single = FOR_ONE_TOOL.find((key) => flags[key] !== undefined);
  if (single && entries.length > 1) {
    throw invalid(
      "contradictory_flags",
      `${origin.label} lists ${entries.length} tools, and they cannot all take the same ${single}.`,
      "Write it in the spec, on the tool that it is for.",
    );
  }
  const byFile = new Map<string, ToolSpec>();
  const warnings: string[] = [];
  const failures: { name: string; error: UserError }[] = [];
  for (const [index, raw] of entries.entries()) {
    try {
      const built = await buildEntry(
        checked(entrySchema, raw, ""),
        flags,
        origin,
      );
      const key = identifierOf(built.spec.name).toLowerCase();
      const earlier = byFile.get(key)?.name;
      if (earlier)
        throw invalid(
          "invalid_spec",
          `It would share a file with ${earlier}, above it.`,
          "Rename one.",
        );
      byFile.set(key, built.spec);
      warnings.push(...built.warnings);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const name =
        isRecord(raw) && typeof raw.name === "string"
          ? raw.name
          : `tool ${index + 1}`;
      failures.push({ name, error });
    }
  }
  const [first] = failures;
  if (first && byFile.size === 0) {
    const { code, message, hint } = first.error;
    throw invalid(
      code,
      `No tool in ${origin.label} can be added. The first: ${message}`,
      hint,
    );
  }
  const skipped = failures.map(({ name, error }) => ({
    name,
    reason: `${error.message} ${error.hint}`,
  }));
  return { specs: [...byFile.values()], warnings, skipped };
}

function checked<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  place: string,
): z.output<Schema> {
  // A YAML key with nothing after it is null, and means that nothing was given.
  const given = isRecord(value)
    ? Object.fromEntries(
        Object.entries(value).filter(([, each]) => each !== null),
      )
    : value;
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  throw invalid(
    "invalid_spec",
    place + describeError(error as z.ZodError, Object.keys(schema.shape)),
    HINT,
  );
}
