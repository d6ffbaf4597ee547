// create-agent-tool runtime: pass-through.ts revision 1 7ae9e64a04cdf26c
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { z } from "zod";
import type { JsonObject } from "./types.js";

// Both advertise a JSON Schema but check nothing: the tool parses, once.

export function zodPassThrough(jsonSchema: JsonObject): z.ZodType {
  // The MCP SDK's own label is draft-07, which some clients refuse.
  const $schema = "https://json-schema.org/draft/2020-12/schema";
  const schema = z.looseObject({});
  // Unlike `.meta()`, this also reaches an SDK that has its own copy of zod.
  schema._zod.toJSONSchema = () => ({ ...jsonSchema, $schema });
  return schema;
}

interface StandardSchema {
  "~standard": {
    version: 1;
    vendor: string;
    validate: (value: unknown) => { value: unknown };
    jsonSchema: Record<"input" | "output", () => JsonObject>;
  };
}

export function standardPassThrough(jsonSchema: JsonObject): StandardSchema {
  // A copy each time, because frameworks rewrite it for their providers.
  const copy = (): JsonObject => JSON.parse(JSON.stringify(jsonSchema));
  return {
    "~standard": {
      version: 1,
      vendor: "agent-tool",
      validate: (value) => ({ value }),
      jsonSchema: { input: copy, output: copy },
    },
  };
}
