import { type Inventory, inventoryOf } from "../inventory/inventory.js";
import type { Finding } from "../model/finding.js";
import { RULESET } from "../project/config-keys.js";
import { CONFIG_FILE } from "../project/config.js";
import type { Project } from "../project/project.js";
import { readStamp } from "../project/stamp.js";
import { remembered } from "../util/collections.js";
import { counted } from "../util/text.js";
import { EXAMPLES_VALID } from "./contract/examples.js";
import { asConfigured, type Policy, policyOf } from "./policy.js";
import { checkApproval } from "./project/approval.js";
import { checkBodies } from "./project/bodies.js";
import { checkCatalog } from "./project/catalog.js";
import {
  checkContracts,
  checkRepoRegistration,
  CONTRACT_RULES,
} from "./project/contracts.js";
import { checkEffects, EFFECT_RULES } from "./project/effects.js";
import { IMPORT_RULES } from "./project/import-rules.js";
import { unknownRules } from "./project/rule-ids.js";
import { PROJECT_RULES } from "./project/rules.js";
import { checkStdout } from "./project/stdout.js";
import { checkTokenBudget } from "./project/token-budget.js";
import { checkToolReferences } from "./project/tool-references.js";
import { checkUnknown, checkUnreadable } from "./project/unread.js";
import type {
  CheckContext,
  ProjectCheck,
  RepairableFinding,
  RepairOptions,
} from "./repair.js";
import { report, type Rule } from "./rule.js";
import { explainIgnores, silence } from "./silence.js";

export const CHECK_RULES: readonly Rule[] = [
  ...Object.values(PROJECT_RULES),
  ...CONTRACT_RULES,
  EXAMPLES_VALID,
  ...Object.values(EFFECT_RULES),
  ...Object.values(IMPORT_RULES),
];

/** Whether a project uses our runtime at all. */
export function hasRuntime({ project, guarded }: Inventory): boolean {
  const { config, files, draft } = project;
  return (
    guarded.length > 0 ||
    (config.runtime ?? config.runtimeDir) !== undefined ||
    files.production.some((path) => readStamp(draft.text(path)))
  );
}

async function forRuntime(inventory: Inventory) {
  return hasRuntime(inventory) ? import("./project/guarded.js") : undefined;
}

const OTHER_CHECKS: readonly ProjectCheck[] = [
  checkContracts,
  checkBodies,
  checkEffects,
  checkRepoRegistration,
  checkStdout,
  ({ project }) => unknownRules(project, CHECK_RULES),
  checkApproval,
  checkToolReferences,
  checkTokenBudget,
  checkUnknown,
  checkUnreadable,
];

const results = new WeakMap<
  Inventory,
  Map<ProjectCheck, Promise<RepairableFinding[]>>
>();

/** A check's findings, less the silenced ones, which are neither reported nor repaired. */
function findingsOf(
  check: ProjectCheck,
  inventory: Inventory,
  context: CheckContext,
): Promise<RepairableFinding[]> {
  return remembered(
    remembered(results, inventory, () => new Map()),
    check,
    async () => {
      const found = await check(inventory, context);
      return found.length === 0
        ? found
        : silence(found, {
            rules: CHECK_RULES,
            configured: context.policy.rules,
            tools: inventory.tools,
            read: (file) => inventory.project.draft.read(file),
          });
    },
  );
}

/** The context of a package that is checked by itself. */
function alone(inventory: Inventory, options: RepairOptions): CheckContext {
  return {
    ...options,
    policy: policyOf(inventory.project),
    workspace: [inventory],
  };
}

/** What every check finds in one package, as its draft has it. It runs nothing and writes nothing. */
export async function findingsIn(
  inventory: Inventory,
  context: CheckContext,
): Promise<RepairableFinding[]> {
  const findings: RepairableFinding[] = [];
  const guarded = await forRuntime(inventory);
  for (const check of [
    ...(guarded?.checks ?? []),
    checkCatalog,
    ...OTHER_CHECKS,
  ])
    for (const each of await findingsOf(check, inventory, context))
      findings.push(
        ...(guarded?.forImported(inventory.project, each) ?? [each]),
      );
  // Two registrations of one definition find the same things.
  const distinct = new Map(
    findings.map((each) => [
      [each.rule, each.file, each.line, each.tool, each.message].join("\n"),
      each,
    ]),
  );
  return explainIgnores([...distinct.values()], (file) =>
    inventory.project.draft.read(file),
  );
}

/**
 * The findings at the severity that counts. A project that passed must not start
 * to fail on a rule that came later, unless its config names that rule.
 */
export function underPolicy(
  findings: readonly RepairableFinding[],
  { ruleset, rules }: Policy,
): { findings: Finding[]; heldBack: number } {
  const sinceOf = new Map(CHECK_RULES.map(({ id, since }) => [id, since]));
  let heldBack = 0;
  const graded = findings.flatMap(({ since, ...found }): Finding[] => {
    if (rules?.[found.rule] === "off") return [];
    delete found.repair;
    const configured = asConfigured(found, rules);
    if (
      configured ||
      found.severity === "info" ||
      ruleset >= (since ?? sinceOf.get(found.rule) ?? 1)
    )
      return [configured ?? found];
    heldBack += 1;
    return [{ ...found, severity: "info" }];
  });
  return { findings: graded, heldBack };
}

/** Says how to opt in, if an older config has made notes of any findings. */
export function optIn(
  heldBack: number,
  { rules }: Policy,
  file = CONFIG_FILE,
): Finding[] {
  const finding = report(PROJECT_RULES.heldBack, {
    file,
    line: 1,
    message: `This config is older than the rules behind ${counted(heldBack, "note")}.`,
    fix: `To have ${heldBack === 1 ? "it" : "them"} count, set "ruleset": ${RULESET}.`,
  });
  return heldBack === 0 || rules?.[finding.rule] === "off"
    ? []
    : [asConfigured(finding, rules) ?? finding];
}

/** Judges one package by itself. */
export async function runRules(
  project: Project,
  options: RepairOptions,
): Promise<Finding[]> {
  const inventory = inventoryOf(project);
  const context = alone(inventory, options);
  const { findings, heldBack } = underPolicy(
    await findingsIn(inventory, context),
    context.policy,
  );
  return [...findings, ...optIn(heldBack, context.policy)];
}

/** Drafts every repair. Each check runs until it changes nothing, since mending a barrel can leave its importers to mend. */
export async function runRepairs(
  project: Project,
  options: RepairOptions,
): Promise<string[]> {
  const notes = new Set<string>();
  const guarded = await forRuntime(inventoryOf(project));
  // The catalog sums up all the rest.
  for (const check of [...(guarded?.checks ?? []), checkCatalog]) {
    for (let revision; revision !== project.draft.revision;) {
      revision = project.draft.revision;
      const inventory = inventoryOf(project);
      const repairs = (
        await findingsOf(check, inventory, alone(inventory, options))
      ).flatMap(({ repair }) => repair ?? []);
      const [first] = repairs;
      const items = repairs
        .filter(({ apply }) => apply === first?.apply)
        .map(({ item }) => item as never);
      const repaired = await first?.apply(inventory, items, options);
      for (const note of repaired?.notes ?? []) notes.add(note);
    }
  }
  return [...notes];
}
