import { setImmediate } from "node:timers/promises";
import { findNamed } from "../project/existing-tools.js";
import {
  type Requirement,
  requirementsOf,
  VITEST,
} from "../project/requirements.js";
import { commandsFor } from "../project/upgrades.js";
import { partsOf } from "../render/tool.js";
import { identifierOf } from "../spec/name.js";
import { type ToolEntry, toEntry } from "../spec/summary.js";
import type { ToolSpec } from "../spec/tool-spec.js";
import { byHandLines } from "./choose-site.js";
import { copyRuntime } from "./copy-runtime.js";
import { registerTools } from "./register-tools.js";
import { documentEnv, remember } from "./remember.js";
import { scaffold } from "./scaffold.js";
import { adapterPart, type Setting } from "./setting.js";
import { readTesting, writeTest } from "./write-test.js";
import { writeTool } from "./write-tool.js";

export interface Added {
  tools: ToolEntry[];
  /** The commands that install what the project still lacks. */
  installs: string[][];
}

export type OnProgress = (done: number, total: number) => void;

/** Drafts all that new tools bring: runtime, files, tests, registration, config. */
export async function addTools(
  setting: Setting,
  specs: readonly ToolSpec[],
  onProgress?: OnProgress,
): Promise<Added> {
  const { project, options, target } = setting;
  const taken = findNamed(
    project,
    specs.map(({ name }) => name),
  );
  const testing = readTesting(setting);
  const shouldRegister = options.register !== false;
  // Lines pasted by hand need the adapter too.
  const byHand =
    !shouldRegister && target.package ? [adapterPart(setting)] : [];
  await copyRuntime(setting, [...specs.flatMap(partsOf), ...byHand]);

  const tools: ToolEntry[] = [];
  for (const spec of specs) {
    const use = taken.get(spec.name);
    const tool = await writeTool(setting, spec, use);
    if (testing) await writeTest(setting, testing, spec, tool);
    const kept = tool.isRepeat ? use?.definition?.identifier : undefined;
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
  const registry = shouldRegister
    ? await registerTools(setting, described)
    : undefined;
  if (!shouldRegister && tools.length > 0)
    setting.warnings.push(`To register it, ${byHandLines(setting, described)}`);
  const has = { test: testing !== undefined, register: shouldRegister };
  await remember(setting, {
    registry,
    tools: new Map(specs.map(({ name }) => [name, has])),
  });
  documentEnv(
    setting,
    specs.flatMap(({ env }) => env),
  );

  if (project.config.catalog !== undefined)
    (await import("../check/catalog.js")).updateCatalog(project);

  const needs = [
    ...requirementsOf(project.packages, target.package),
    ...(testing?.runner.id === "vitest" ? [VITEST] : []),
  ];
  const isNew = !project.draft.exists("package.json");
  await scaffold(setting, needs, registry);
  return { tools, installs: await installsFor(setting, needs, isNew) };
}

function installsFor(
  { project }: Setting,
  needs: Requirement[],
  isNew: boolean,
): Promise<string[][]> {
  const { packages } = project;
  // What shipped code imports must be declared, even if it happens to be hoisted.
  const missing = needs.filter(({ name, isDev }) =>
    isDev ? !packages.has(name) : packages.declared(name) === undefined,
  );
  const keepingVersion = (need: Requirement): Requirement => {
    const installed = packages.installed(need.name);
    return installed ? { ...need, range: `^${installed}` } : need;
  };
  return commandsFor(project, isNew ? [] : missing.map(keepingVersion), isNew);
}
