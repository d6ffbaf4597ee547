import { posix } from "node:path";
import type { Operation } from "../../importers/openapi/api.js";
import { convert } from "../../importers/openapi/convert.js";
import { namesOf, type Opened } from "../../importers/openapi/open.js";
import type { ImportOptions } from "../../importers/openapi/options.js";
import {
  nothingToImport,
  select,
  selectsNothing,
} from "../../importers/openapi/select.js";
import { defined } from "../../importers/spec-file/entry.js";
import type { ImportedApi, ImportedTool } from "../../model/imported.js";
import type { Skipped } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { CONFIG_FILE, setConfig } from "../../project/config.js";
import { formatCode } from "../../typescript/style/format.js";
import { invalid, refused, UserError } from "../../util/errors.js";
import { quote, someOf } from "../../util/text.js";
import type { AddContext } from "../add/add-context.js";
import { type Added, addTools, type OnProgress } from "../add/add-tools.js";
import {
  keptDespite,
  refreshService,
  TAKE_OVER,
  takenOver,
} from "./refresh-service.js";
import { writeSnapshot } from "./snapshot.js";

const ADVISED_TOOLS = 20;

/** Drafts the picked operations as tools, and brings the service's earlier ones up to date. */
export async function importTools(
  addContext: AddContext,
  opened: Opened,
  options: ImportOptions,
  onProgress?: OnProgress,
): Promise<Added & { skipped: Skipped[] }> {
  const { project, layout } = addContext;
  const notes: string[] = [];
  const { api, service, source, isInRepo } = opened;
  const before = project.config.imports?.[service];
  assertSameApi(opened, before, options);
  const names = namesOf(opened, before);
  const picked =
    before && selectsNothing(options)
      ? api.operations.filter((each) =>
          Object.hasOwn(before.tools, names.get(each) ?? ""),
        )
      : select(api, names, options);
  const theirs = takenOver(
    project,
    options.force ? [] : Object.keys(before?.tools ?? {}),
  );

  const tools = { ...before?.tools };
  const specs: ToolSpec[] = [];
  const skipped: Skipped[] = [];
  for (const operation of picked) {
    const name = names.get(operation) ?? "";
    const entry = importEntryOf(operation, tools[name], options);
    const onDoubt =
      tools[name] &&
      ((reason: string) => void notes.push(keptDespite(name, reason)));
    const built = theirs.has(name)
      ? "You have taken it over. Pass --force to import it afresh."
      : naming(name, () =>
          convert(
            api,
            { ...operation, onDoubt },
            {
              service,
              name,
              choices: entry,
              runtimeDir: layout.runtimeDir,
            },
          ),
        );
    if (typeof built === "string") {
      skipped.push({ name, reason: built });
      continue;
    }
    tools[name] = entry;
    specs.push(built.spec);
    notes.push(...built.warnings);
  }
  if (specs.length === 0 && !options.all && !selectsNothing(options))
    throw nothingToImport(skipped);
  if (specs.length === 0) return { tools: [], installs: [], skipped, notes };

  const snapshot = isInRepo
    ? undefined
    : (before?.snapshot ??
      posix.join(layout.toolsDir, `${service}.openapi.json`));
  const imported: ImportedApi = { source, snapshot, tools };
  if (before) {
    const earlier = {
      ...imported,
      snapshot: undefined,
      tools: pick(tools, before.tools),
    };
    notes.push(...(await updateEarlier(addContext, opened, earlier, specs)));
  }
  if (snapshot) await writeSnapshot(addContext, snapshot, api, tools);
  else if (before?.snapshot) project.draft.write(before.snapshot, undefined);

  const hadConfig = project.draft.exists(CONFIG_FILE);
  const added = await addTools(addContext, specs, onProgress);
  if (JSON.stringify(before) !== JSON.stringify(imported))
    setConfig(project.draft, ["imports", service], imported);
  if (!hadConfig) {
    const text = project.draft.text(CONFIG_FILE);
    project.draft.write(
      CONFIG_FILE,
      await formatCode(text, addContext.style.format, "json"),
    );
  }
  return {
    ...added,
    skipped,
    notes: [
      ...notes,
      ...added.notes,
      ...adviceOn(specs, Object.keys(tools).length),
    ],
  };
}

function importEntryOf(
  { id }: Operation,
  before: ImportedTool | undefined,
  options: ImportOptions,
): ImportedTool {
  const { readOnly, destructive, concurrencySafe, maxResultChars, timeout } =
    options;
  return {
    ...before,
    // A flag replaces a remembered choice that it would contradict.
    ...((readOnly ?? false) && { destructive: undefined }),
    ...((destructive ?? false) && { readOnly: undefined }),
    ...defined({
      operation: id,
      readOnly,
      destructive,
      concurrencySafe,
      maxResultChars,
      timeout,
    }),
  } as ImportedTool;
}

function pick<T>(all: Record<string, T>, keys: object): Record<string, T> {
  return Object.fromEntries(Object.entries(all).filter(([key]) => key in keys));
}

/** Says which of many tools a flag did not suit. */
function naming<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UserError) || error.code !== "contradictory_flags")
      throw error;
    throw invalid(
      error.code,
      `${name}: ${error.message}`,
      "Leave the flag out, or pick only the operations that it is true of.",
    );
  }
}

/** Two APIs may well be given the same service by their titles. */
function assertSameApi(
  { api, service, source }: Opened,
  before: ImportedApi | undefined,
  { force }: ImportOptions,
): void {
  if (!before || before.source === source || force) return;
  const ids = new Set(
    api.operations.flatMap(({ id, address }) => [id, address]),
  );
  const absent = Object.values(before.tools).find(
    ({ operation }) => !ids.has(operation),
  );
  if (!absent) return;
  throw refused(
    "service_taken",
    `The service "${service}" was imported from ${before.source}, and ${api.label} lacks its operation ${quote(absent.operation)}.`,
    "Pass another --service, or --force if this description replaces that one.",
  );
}

async function updateEarlier(
  addContext: AddContext,
  { api, service }: Opened,
  earlier: ImportedApi,
  specs: ToolSpec[],
): Promise<string[]> {
  const picked = new Set(specs.map(({ name }) => name));
  // Never forced here: `--force` is only about the tools that were picked.
  const { problems, notes } = await refreshService(
    addContext.project,
    service,
    earlier,
    {},
    { api, addContext },
  );
  for (const { kind, tool = "", file, message, fix } of problems) {
    if (kind === "stale") continue;
    if (!picked.has(tool)) notes.push(`${file}: ${message} ${fix}`);
    else if (!addContext.options.force) {
      throw refused(
        "file_edited",
        `${file} was edited since it was imported.`,
        `Pass --force to overwrite it, or keep the edit: ${TAKE_OVER}.`,
      );
    }
  }
  return notes;
}

function adviceOn(specs: ToolSpec[], total: number): string[] {
  const variables = [...new Set(specs.flatMap(({ env }) => env))];
  const undeclared = specs
    .filter(({ isDestructive }) => isDestructive === null)
    .map(({ name }) => name);
  const shown = someOf(undeclared, 3);
  const optional = variables.filter(
    (name) => !variables.includes(name.replace(/\?$/, "")),
  );
  return [
    `Read from the environment: ${[...variables.filter((name) => !name.endsWith("?")), ...optional.map((name) => name.replace("?", " (optional)"))].join(", ")}.`,
    specs.every(({ http }) => http?.auth.length === 0) &&
      "These tools send no credentials, since the description asks for none. If the API needs them, add a security scheme to a copy of it.",
    undeclared.length > 0 &&
      `isDestructive is undeclared for ${shown}. To decide, import the operation again with --destructive or --no-destructive (or --read-only).`,
    total > ADVISED_TOOLS &&
      `That makes ${total} tools from this API. Models choose worse among more than ${ADVISED_TOOLS}: keep only those that the agent needs.`,
  ].filter((advice) => advice !== false);
}
