import {
  type Listing,
  toListedTool,
} from "../../check/contract/listed/listing.js";
import { readDocument } from "../../importers/json-schema/read-document.js";
import { invalid } from "../../util/errors.js";
import { isRecord } from "../../util/json.js";

/** Reads a saved `tools/list`: the response, its result, or the array alone. */
export async function listFile(source: string, cwd: string): Promise<Listing> {
  const { label, value } = await readDocument(source, cwd);
  const page = isRecord(value) && isRecord(value.result) ? value.result : value;
  const entries = isRecord(page) ? page.tools : page;
  if (!Array.isArray(entries)) {
    throw invalid(
      "invalid_tool_list",
      `${label} holds no list of tools.`,
      'A saved tools/list is needed: { "tools": [ … ] }, or the array alone.',
    );
  }
  return {
    tools: entries.map((entry, index) =>
      toListedTool(entry, `Tool ${index + 1} in ${label}`),
    ),
    findings: [],
    notes:
      isRecord(page) && (page.nextCursor ?? null) !== null
        ? ["This is one page of a longer list: it has a nextCursor."]
        : [],
  };
}
