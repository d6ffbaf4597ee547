import type { TestRepair } from "../check/tests.js";
import { entryOf, type SourceTool } from "../check/tools.js";
import { OPTIONAL } from "../check/zod-reader.js";
import { formatCode } from "../render/format.js";
import { renderTest } from "../render/test.js";
import { entriesOf, PARTIAL } from "../rules/described.js";
import { identifierOf } from "../spec/name.js";
import type { ToolSpec } from "../spec/tool-spec.js";
import type { Setting } from "./setting.js";
import { readTesting } from "./write-test.js";

/** Writes the test that `add` would, from the tool as it is now. */
export async function writeMissingTests(
  setting: Setting,
  repairs: readonly TestRepair[],
): Promise<void> {
  const { project, style } = setting;
  const testing = readTesting(setting);
  if (!testing) return;
  for (const { tool, file } of repairs) {
    const { name, identifier, file: toolFile } = entryOf(tool);
    const { runner } = testing;
    const text = await renderTest(
      specOf(tool),
      { file, toolFile, runner },
      style,
    );
    // The export may have been renamed since.
    const renamed = text.replace(
      new RegExp(`\\b${identifierOf(name)}\\b`, "g"),
      () => identifier,
    );
    project.draft.write(file, await formatCode(renamed, style.format));
  }
}

/** Only what source shows for certain, so that the test is sure to pass. */
function specOf(tool: SourceTool): ToolSpec {
  const { inputSchema = {}, members } = tool;
  const fields = entriesOf(inputSchema.properties).filter(
    ([, field]) =>
      !inputSchema[PARTIAL] && !field[PARTIAL] && field.type !== undefined,
  );
  return {
    ...entryOf(tool),
    description: tool.description ?? "",
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(
        fields.map(([key, { type }]) => [key, { type: String(type) }]),
      ),
      required: fields.flatMap(([key, field]) => (field[OPTIONAL] ? [] : key)),
    },
    pagination: members.has("paging") ? "offset" : "none",
    responseFormat: "json",
    examples: [],
    env: [],
    validate: members.has("validateInput"),
    permissions: members.has("checkPermissions"),
  };
}
