import type { JSONPath } from "jsonc-parser";
import { RULESET } from "../../project/config-keys.js";
import { CONFIG_FILE, CONFIG_VERSION } from "../../project/config.js";
import { isInPackage } from "../../project/runtime-package.js";
import { eolOf, formatCode } from "../../typescript/style/format.js";
import { setJson } from "../../util/json.js";
import type { AddContext } from "./add-context.js";

export interface Choices {
  registry: string | undefined;
  /** By tool name. `false` records an opt-out, and `true` lifts one. */
  tools: Map<string, { test: boolean; register: boolean }>;
}

const SCHEMA =
  "node_modules/create-agent-tool/dist/schemas/agent-tools.schema.json";

/** Records in the config what was chosen. The rest of the file stays as it is. */
export async function remember(
  { project, target, layout, options, style }: AddContext,
  choices: Choices,
): Promise<void> {
  const { config, draft } = project;
  const isChosenNow =
    options.registerIn !== undefined || config.registry === undefined;
  const framework =
    choices.registry && isChosenNow
      ? target.framework.id
      : (config.framework ?? target.framework.id);
  const isPackage = isInPackage(layout.runtimeDir);
  const wanted: [JSONPath, unknown, unknown][] = [
    [["framework"], config.framework, framework],
    [["toolsDir"], config.toolsDir, config.toolsDir ?? layout.toolsDir],
    [
      ["runtime"],
      config.runtime,
      isPackage ? "package" : config.runtime && "copy",
    ],
    [
      ["runtimeDir"],
      config.runtimeDir,
      isPackage ? undefined : layout.runtimeDir,
    ],
    [
      ["registry"],
      config.registry,
      (isChosenNow ? choices.registry : undefined) ?? config.registry,
    ],
  ];
  for (const [name, has] of choices.tools) {
    const known = config.tools?.[name];
    const next = {
      ...known,
      test: has.test && undefined,
      register: has.register && undefined,
    };
    const kept = Object.fromEntries(
      Object.entries(next).filter(([, value]) => value !== undefined),
    );
    wanted.push([
      ["tools", name],
      known,
      Object.keys(kept).length > 0 ? kept : undefined,
    ]);
  }

  const present = draft.read(CONFIG_FILE);
  const fresh = {
    ...(draft.exists(SCHEMA) && { $schema: `./${SCHEMA}` }),
    version: CONFIG_VERSION,
    ruleset: RULESET,
  };
  const text = wanted
    .filter(
      ([, before, after]) => JSON.stringify(before) !== JSON.stringify(after),
    )
    .reduce(
      (json, [path, , value]) => setJson(json, path, value),
      present ?? JSON.stringify(fresh, null, 2),
    );
  draft.write(
    CONFIG_FILE,
    present === undefined ? await formatCode(text, style.format, "json") : text,
  );
}

/** Lists new variables in `.env.example`, if the project keeps one. */
export function documentEnv(
  { project: { draft }, style }: AddContext,
  names: readonly string[],
): void {
  const text = draft.read(".env.example");
  if (text === undefined) return;
  const missing = [
    ...new Set(names.map((name) => name.replace(/\?$/, ""))),
  ].filter(
    (name) =>
      !new RegExp(`^\\uFEFF?[#\\s]*(export\\s+)?${name}\\s*=`, "m").test(text),
  );
  const eol = /\r?\n/.exec(text)?.[0] ?? eolOf(style.format);
  const gap = missing.length > 0 && /[^\n]$/.test(text) ? eol : "";
  draft.write(
    ".env.example",
    text + gap + missing.map((name) => `${name}=${eol}`).join(""),
  );
}
