import { olderCopies } from "../../forms/guarded/revisions.js";
import { renderTest } from "../../forms/guarded/test.js";
import type { Inventory } from "../../inventory/inventory.js";
import { type GuardedTool } from "../../model/contract.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { identifierOf } from "../../model/name.js";
import { entryOf } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { readAddContext } from "../../operations/add/add-context.js";
import { readTesting, sampleFor } from "../../operations/add/write-test.js";
import { refreshImports } from "../../operations/refresh-imports/refresh.js";
import type { Project } from "../../project/project.js";
import { formatCode } from "../../typescript/style/format.js";
import type { Repaired } from "../repair.js";
import { findRuntime } from "../project/runtime.js";

/** Writes the test that `add` would, from the tool as it is now. */
export async function writeMissingTests(
  { project }: Inventory,
  repairs: { tool: GuardedTool; file: string }[],
): Promise<Repaired> {
  // An imported tool gets the test of its request. The rest wait for the next round.
  const { revision } = project.draft;
  const refreshed = await refreshImports(project);
  if (project.draft.revision !== revision) return refreshed;

  const context = await readAddContext(project, { register: false });
  const { testing, notes } = await readTesting(context);
  if (!testing) return { notes };
  for (const { tool, file } of repairs) {
    const { name, identifier, file: toolFile } = entryOf(tool);
    const text = await renderTest(
      specOf(tool),
      {
        file,
        toolFile,
        runner: testing.runner,
        sample: await certainSample(project, tool),
        takesContext: tool.takesContext,
      },
      context.style,
    );
    // The export may have been renamed since.
    const renamed = text.replace(
      new RegExp(`\\b${identifierOf(name)}\\b`, "g"),
      () => identifier,
    );
    project.draft.write(file, await formatCode(renamed, context.style.format));
  }
  return { notes: [...context.notes, ...notes] };
}

function specOf(tool: GuardedTool): ToolSpec {
  const { source } = tool;
  return {
    ...entryOf(tool),
    description: tool.description ?? "",
    inputSchema: {
      type: "object",
      required: [tool.inputSchema?.required ?? []].flat().map(String),
    },
    pagination: "paging" in source.fields ? "offset" : "none",
    responseFormat: "json",
    examples: [],
    env: [],
    validate: "validateInput" in source.fields,
    permissions: "checkPermissions" in source.fields,
  };
}

/** An input that the tool is sure to take, so that the test is sure to pass. */
async function certainSample(
  project: Project,
  tool: GuardedTool,
): Promise<object | undefined> {
  const { unknown, source, inputSchema } = tool;
  const files = new Set(Object.values(source.fields).map(({ file }) => file));
  const isPlain =
    !("env" in source.fields) &&
    !unknown.some((path) => path.startsWith("inputSchema")) &&
    // JSON Schema does not show these checks.
    ![...files].some((file) =>
      /\.(refine|superRefine|check|pipe|transform|startsWith|endsWith|includes|custom|date|bigint|cuid2?|ulid|nanoid|jwt|base64\w*|hex|e164|emoji|hostname|stringbool)\(/.test(
        project.draft.text(file),
      ),
    );
  const isCurrent = olderCopies(
    project,
    findRuntime(project).folder ?? "",
  ).every(({ isOwned }) => isOwned);
  return isPlain && isCurrent
    ? sampleFor({ ...specOf(tool), inputSchema: inputSchema as JsonSchema })
    : undefined;
}
