import { renderTest } from "../../forms/guarded/test.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { testsNamedAfter } from "../../inventory/tests.js";
import { fileOf, type ProjectTool } from "../../model/contract.js";
import { identifierOf } from "../../model/name.js";
import { exampleSchema, type ToolSpec } from "../../model/tool-spec.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import { jsonAt } from "../../typescript/revise/guarded-fields.js";
import { type Changed, repin, TestsOf } from "../../typescript/revise/pins.js";
import type { Subject } from "../../typescript/revise/subject.js";
import { reviseCases } from "../../typescript/revise/test-cases.js";
import {
  detectRunner,
  VITEST_RUNNER,
} from "../../typescript/testing/test-runner.js";
import { misfit } from "../../model/json-schema.js";
import { sampleFor } from "../add/write-test.js";
import { type Editor, specOf } from "./editor.js";

/** What a test may hold of a tool. It is plain data, so it outlasts an edit. */
export interface Pinned {
  tool: ProjectTool;
  spec: ToolSpec;
}

export function pinnedOf(subject: Subject): Pinned {
  const { tool } = subject;
  if (tool.form === "repo") return { tool, spec: specOf(tool) };
  const examples = exampleSchema.array().safeParse(jsonAt(subject, "examples"));
  const timeout = jsonAt(subject, "timeoutMs");
  const spec = {
    ...specOf(tool),
    examples: examples.data ?? [],
    env: [jsonAt(subject, "env") ?? []].flat().map(String),
    timeoutMs: typeof timeout === "number" ? timeout : undefined,
    validate: "validateInput" in tool.source.fields,
    permissions: "checkPermissions" in tool.source.fields,
  };
  return { tool, spec };
}

/** Brings the tool's tests in step: what they pin, and the cases that `add` gives such a tool. */
export async function updateTests(
  editor: Editor,
  before: Pinned,
): Promise<void> {
  const { project, subject, others } = editor;
  const after = pinnedOf(subject);
  applyEdits(
    project,
    await repin(
      subject,
      new TestsOf(subject, others),
      changesOf(before, after),
    ),
  );
  const { tool } = after;
  if (tool.form === "repo") return;

  const isAlone =
    inventoryOf(project).uses.definedIn(fileOf(tool)).length === 1;
  const [file] = isAlone ? testsNamedAfter(project, fileOf(tool)) : [];
  const { identifier = "default" } = tool.source;
  const render = async ({ spec }: Pinned, path: string): Promise<string> => {
    const examples = spec.examples.filter(
      ({ input }) => !misfit(input, spec.inputSchema),
    );
    const text = await renderTest(
      // Its own name may be no identifier.
      { ...spec, name: "new_tool" },
      {
        file: path,
        toolFile: fileOf(tool),
        runner: detectRunner(project) ?? VITEST_RUNNER,
        sample: await sampleFor({ ...spec, examples }),
        takesContext: tool.takesContext,
      },
      editor.style,
    );
    return text.replaceAll(identifierOf("new_tool"), () => identifier);
  };
  const hasCase =
    file !== undefined &&
    identifier !== "default" &&
    (await reviseCases(subject, file, {
      before: await render(before, file),
      after: await render(after, file),
      inputSchema: after.spec.inputSchema,
    }));
  if (file && !hasCase && tool.isDestructive && !before.tool.isDestructive)
    editor.notes.push(
      `${file} got no case that shows it does not run without approval. Write one.`,
    );
}

function changesOf(before: Pinned, after: Pinned): Changed[] {
  const valuesOf = ({ tool, spec }: Pinned): Record<string, unknown> => {
    // The runtime gives a flag that is left out its cautious value.
    const flags =
      tool.form === "guarded"
        ? { ...spec, isDestructive: spec.isDestructive ?? false }
        : tool;
    return {
      description: tool.description,
      "isReadOnly readOnly readOnlyHint": flags.isReadOnly,
      "isDestructive destructive destructiveHint": flags.isDestructive,
      isConcurrencySafe: flags.isConcurrencySafe,
      maxResultChars: flags.maxResultChars,
      timeoutMs: spec.timeoutMs,
    };
  };
  const was = valuesOf(before);
  return Object.entries(valuesOf(after))
    .filter(([keys, value]) => value !== undefined && value !== was[keys])
    .map(([keys, value]) => ({
      keys: keys.split(" "),
      before: was[keys],
      after: value,
    }));
}
