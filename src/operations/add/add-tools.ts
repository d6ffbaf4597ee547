import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import {
  assertOneRuntime,
  copyRuntime,
  upgradeRuntime,
} from "../../forms/guarded/copy-runtime.js";
import { olderCopies } from "../../forms/guarded/revisions.js";
import { runtimeModulesOf } from "../../forms/guarded/tool.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { identifierOf } from "../../model/name.js";
import { toEntry, type ToolEntry } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { requirementsOf, VITEST } from "../../project/requirements.js";
import {
  devOnlyNotes,
  isInPackage,
  packageRequirement,
} from "../../project/runtime-package.js";
import { updateCatalog } from "../catalog.js";
import { adapterModule, type AddContext } from "./add-context.js";
import { assertApprovalApplies } from "./approval.js";
import { byHandLines } from "./choose-site.js";
import { installsFor } from "./installs.js";
import { registerTools } from "./register-tools.js";
import { documentEnv, remember } from "./remember.js";
import { scaffold } from "./scaffold.js";
import { readTesting, writeTest } from "./write-test.js";
import { writeTool } from "./write-tool.js";

export interface Added {
  tools: ToolEntry[];
  /** The commands that install what the project still lacks. */
  installs: string[][];
  notes: string[];
}

export type OnProgress = (done: number, total: number) => void;

/** Drafts all that new tools bring: runtime, files, tests, registration, config. */
export async function addTools(
  addContext: AddContext,
  specs: readonly ToolSpec[],
  onProgress?: OnProgress,
): Promise<Added> {
  const { project, options, target } = addContext;
  assertApprovalApplies(addContext, specs);
  assertOneRuntime(project, addContext.layout.runtimeDir);
  const isPackage = isInPackage(addContext.layout.runtimeDir);
  const inventory = inventoryOf(project);
  // Read before anything is drafted, so that the new tools are not among them.
  const existing = specs.length > 0 ? inventory.outlines : [];
  const hadTypeScript = project.files.typescript.length > 0;
  const { testing, notes } = await readTesting(addContext);
  const older = (): number =>
    olderCopies(project, addContext.layout.runtimeDir).length;
  const wasOlder = older();
  const shouldRegister = options.register !== false;
  // Its approval form, its entry and its test all need this release's runtime.
  if (
    specs.some(
      ({ name, isDestructive, http }) =>
        http ?? (isDestructive && (options.force || !inventory.named(name))),
    )
  )
    await upgradeRuntime(addContext, addContext.layout.runtimeDir);
  // Lines pasted by hand need the adapter too.
  const byHand =
    !shouldRegister && target.package ? [adapterModule(addContext)] : [];
  await copyRuntime(addContext, addContext.layout.runtimeDir, [
    ...specs.flatMap(runtimeModulesOf),
    ...byHand,
  ]);

  const tools: ToolEntry[] = [];
  for (const spec of specs) {
    const taken = inventory.named(spec.name);
    const tool = await writeTool(addContext, spec, taken, existing);
    if (
      taken &&
      options.dir !== undefined &&
      posix.dirname(tool.file) !== addContext.layout.toolsDir
    )
      notes.push(
        `${spec.name} stays in ${tool.file}: --dir places only new tools.`,
      );
    if (testing)
      notes.push(...(await writeTest(addContext, testing, spec, tool)));
    const kept = tool.isRepeat ? taken?.source.identifier : undefined;
    tools.push(
      toEntry({
        ...spec,
        identifier: kept ?? identifierOf(spec.name),
        file: tool.file,
      }),
    );
    onProgress?.(tools.length, specs.length);
    // Lets a Ctrl-C be seen during a long list.
    await setImmediate();
  }
  const described = tools.map((tool, index) => ({
    ...tool,
    description: specs[index]?.description ?? "",
  }));
  const { registry, notes: registering } = shouldRegister
    ? await registerTools(addContext, described, existing)
    : {
        registry: undefined,
        notes:
          tools.length > 0
            ? [`To register it, ${byHandLines(addContext, described)}`]
            : [],
      };
  const has = { test: testing !== undefined, register: shouldRegister };
  await remember(addContext, {
    registry,
    tools: new Map(specs.map(({ name }) => [name, has])),
  });
  documentEnv(
    addContext,
    specs.flatMap(({ env }) => env),
  );

  updateCatalog(project);

  const needs = [
    ...requirementsOf(project.packages, target.package),
    ...(isPackage ? [packageRequirement()] : []),
    ...(testing?.runner.id === "vitest" ? [VITEST] : []),
  ];
  const isNew = !project.draft.exists("package.json");
  await scaffold(addContext, needs, registry, hadTypeScript);
  return {
    tools,
    installs: await installsFor(addContext, needs, isNew),
    notes: [
      ...(older() < wasOlder
        ? ["The runtime was upgraded, since this needs the current one."]
        : []),
      ...notes,
      ...registering,
      ...(isPackage ? devOnlyNotes(project) : []),
    ],
  };
}
