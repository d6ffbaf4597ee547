import * as z from "zod";
import { optionShape as option } from "../flags/check-options.js";

const jsonSchema = z.record(z.string(), z.unknown());
const flag = z.boolean();

/** The flags that say where tools go. They apply to the whole file. */
export const placementSchema = z
  .object({
    framework: option.framework,
    form: option.form,
    like: option.like,
    set: option.set,
    dir: option.dir,
    registerIn: option.registerIn,
    context: option.context,
    allowIn: option.allowIn,
    register: option.register,
    test: option.test,
  })
  .partial();

/** One tool: the flags under their library names, and what `tools/list` adds. */
export const entrySchema = z
  .strictObject({
    name: option.name.describe("Kept as it is, if providers take it."),
    service: option.service,
    action: option.action,
    resource: option.resource,
    description: option.description.describe("What the model reads."),
    title: option.title,
    prompt: option.prompt.describe("Longer usage guidance."),
    inputSchema: jsonSchema.describe("JSON Schema, in place of params."),
    outputSchema: jsonSchema.describe(
      "JSON Schema, in place of returns. With pagination, of one item.",
    ),
    params: option.params.describe(
      "Each as name[?]:type[=default][:description].",
    ),
    returns: option.returns.describe("Written as params are."),
    examples: option.examples.describe(
      "Each an input, or { description, input, output }.",
    ),
    pagination: option.pagination.describe("Default: none."),
    responseFormat: option.responseFormat,
    env: option.env,
    readOnly: flag,
    destructive: flag,
    concurrencySafe: flag,
    isReadOnly: flag.describe("The same as readOnly."),
    isDestructive: flag.describe("The same as destructive."),
    isConcurrencySafe: flag.describe("The same as concurrencySafe."),
    maxResultChars: option.maxResultChars,
    timeout: option.timeout.describe("In milliseconds."),
    timeoutMs: option.timeout.describe("The same as timeout."),
    validate: flag,
    permissions: flag,
    annotations: z
      .looseObject({
        title: z.string(),
        readOnlyHint: flag,
        destructiveHint: flag,
        idempotentHint: flag,
        openWorldHint: flag,
      })
      .partial(),
    _meta: z.unknown().describe("MCP's; left out."),
    icons: z.unknown().describe("MCP's; left out."),
    execution: z.unknown().describe("MCP's; left out."),
  })
  .partial();

export type Entry = z.infer<typeof entrySchema>;

const top = { $schema: z.string().optional(), ...placementSchema.shape };

export const singleSchema = entrySchema.extend(top);

export const listSchema = z.strictObject({
  ...top,
  tools: z.array(z.unknown()),
  nextCursor: z.string().optional(),
  // The rest of a `tools/list` result.
  _meta: z.unknown().optional(),
  resultType: z.unknown().optional(),
  ttlMs: z.unknown().optional(),
  cacheScope: z.unknown().optional(),
});

const entries = z.array(entrySchema);

/** What is published as `tool-spec.schema.json`. */
export const specFileSchema = z.union([
  singleSchema,
  entries,
  listSchema.extend({ tools: entries }),
]);
