import type { Node } from "ts-morph";
import { invalid } from "../errors.js";
import { refreshImports } from "../openapi/refresh.js";
import { IMPORT_RULES } from "../openapi/rules.js";
import type { Project } from "../project/project.js";
import type { Finding } from "../rules/finding.js";
import { PROJECT_RULES } from "../rules/project.js";
import type { Rule } from "../rules/rule.js";
import { SHARED_RULES } from "../rules/shared.js";
import { explainIgnores, silence } from "../rules/silence.js";
import { SOURCE_RULES } from "../rules/source.js";
import { applyRules } from "../rules/tool-rule.js";
import { brokenLinks } from "./broken-links.js";
import { brokenTests } from "./broken-tests.js";
import { type CatalogRepair, staleCatalog } from "./catalog.js";
import { asDrafted } from "./drafted.js";
import { goneExports } from "./gone-exports.js";
import { type GoneRepair, goneTools } from "./gone-tools.js";
import { forImported } from "./imported.js";
import { packagesHint } from "./packages-hint.js";
import { misnamedKeys } from "./record-keys.js";
import { registeredTwice } from "./registered-twice.js";
import { halfRegistered, unregistered } from "./registration.js";
import { unknownRules } from "./rule-ids.js";
import {
  changedRuntime,
  findRuntime,
  missingRuntime,
  runtimeFileOf,
  type RuntimeRepair,
} from "./runtime.js";
import { stdoutWrites } from "./stdout.js";
import { type Fault, survey } from "./survey.js";
import { type TestRepair, untested } from "./tests.js";
import type { SourceTool } from "./tools.js";

export const CHECK_RULES: readonly Rule[] = [
  ...Object.values(PROJECT_RULES),
  ...SHARED_RULES,
  ...SOURCE_RULES,
  ...Object.values(IMPORT_RULES),
];

/** What `check` reports and `sync` repairs. A silenced finding is in neither. */
export interface Review {
  tools: SourceTool[];
  runtimeDir: string | undefined;
  findings: Finding[];
  repairs: {
    runtime: RuntimeRepair[];
    gone: GoneRepair[];
    doubled: Node[];
    unregistered: SourceTool[];
    untested: TestRepair[];
    catalog: CatalogRepair[];
  };
}

/** Judges the project as its draft has it. It runs nothing and writes nothing. */
export async function review(
  project: Project,
  { force = false } = {},
): Promise<Review> {
  const found = survey(project);
  const { tools } = found;
  const runtime = findRuntime(found);
  if (tools.length === 0 && runtime.folder === undefined)
    throw nothingHere(project);

  const links = brokenLinks(found);
  const gone = [
    ...goneTools(
      found,
      links.filter((link) => runtimeFileOf(runtime, link) === undefined),
    ),
    ...goneExports(found),
  ];
  // A moved or renamed tool is still registered; it is the import that needs mending.
  const moved = new Set(
    gone.map(({ repair = {} }) =>
      "movedTo" in repair ? repair.movedTo : "heir" in repair && repair.heir,
    ),
  );
  const broken = brokenTests(found);

  const findings: Finding[] = [];
  const audible = (all: readonly Finding[]): Finding[] =>
    silence(all, {
      rules: CHECK_RULES,
      settings: project.config.rules,
      read: (file) => project.draft.read(file),
    });
  const note = <Repair>(faults: readonly Fault<Repair>[]): Repair[] => {
    const kept = new Set(audible(faults.map(({ finding }) => finding)));
    for (const finding of kept) findings.push(finding);
    return faults.flatMap(({ finding, repair }) =>
      repair && kept.has(finding) ? [repair] : [],
    );
  };
  const repairs = {
    runtime: note([
      ...changedRuntime(found, runtime, force),
      ...missingRuntime(found, runtime, links),
    ]),
    gone: note(gone),
    doubled: note(registeredTwice(found)),
    unregistered: note([
      ...unregistered(found, moved),
      ...halfRegistered(found),
    ]),
    untested: note([
      ...broken,
      ...untested(found, new Set(broken.map(({ tool }) => tool))),
    ]),
    catalog: note(staleCatalog(project, tools)),
  };
  const others = audible([
    ...applyRules([...SHARED_RULES, ...SOURCE_RULES], tools, {
      advice: false,
    }).flatMap((each) => forImported(project, each)),
    ...stdoutWrites(found),
    ...unknownRules(project, CHECK_RULES),
    ...misnamedKeys(found).map(({ finding }) => finding),
    ...(await refreshImports(asDrafted(project), { reportOnly: true })),
  ]);
  return {
    tools,
    runtimeDir: runtime.folder,
    findings: explainIgnores([...findings, ...others], (file) =>
      project.draft.read(file),
    ),
    repairs,
  };
}

function nothingHere(project: Project): Error {
  return invalid(
    "nothing_to_check",
    `There are no tools and no runtime in ${project.root}.`,
    packagesHint(project) ??
      "Pass the project's folder with --cwd, or add a tool first.",
  );
}
