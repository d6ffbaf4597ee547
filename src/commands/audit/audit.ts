import { emptyList, overBudget } from "../../check/contract/listed/budget.js";
import { definitionRules } from "../../check/contract/listed/index.js";
import type { ListedTool } from "../../check/contract/listed/listed-tool.js";
import type { Listing } from "../../check/contract/listed/listing.js";
import { toolLoads } from "../../check/contract/listed/loading.js";
import { overStrictLimits } from "../../check/contract/listed/providers.js";
import { sharedRules } from "../../check/contract/listed/stricter.js";
import { asConfigured } from "../../check/policy.js";
import { explainIgnores, silence } from "../../check/silence.js";
import { applyRules } from "../../check/tool-rule.js";
import { Draft } from "../../files/draft.js";
import { type FindingsResult, toFindingsResult } from "../../model/finding.js";
import type { Target } from "../../model/targets.js";
import { readConfig } from "../../project/config.js";
import { locate } from "../../project/root.js";
import {
  DEFAULT_TIMEOUT_MS,
  MAX_TIMEOUT_MS,
  unlessCancelled,
} from "../../util/deadline.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";

export interface AuditOptions {
  /** A saved `tools/list`. */
  file?: string | undefined;
  /** The words that start a stdio server. */
  command?: string[] | undefined;
  /** Default: the config's `targets`. */
  targets?: Target[] | undefined;
  timeout?: number | undefined;
  strict?: boolean | undefined;
  cwd?: string | undefined;
}

export interface AuditOutcome extends FindingsResult {
  tools: ListedTool[];
  notes: string[];
  root: string;
}

export async function audit(
  options: AuditOptions,
  signal: AbortSignal,
): Promise<AuditOutcome> {
  const { cwd, root } = locate(options.cwd);
  const draft = new Draft(root);
  const config = readConfig(draft);
  const listing = await list(options, cwd, signal);
  const { tools, serverName, notes = [] } = listing;
  const audience = {
    targets: options.targets ?? config.targets ?? [],
    serverName,
  };
  const rules = [...sharedRules(audience), ...definitionRules(audience)];
  const isEmpty =
    tools.length === 0 &&
    !listing.findings.some(({ rule }) => rule === toolLoads.id);
  const read = (file: string): string | undefined => draft.read(file);
  const unsilenced = silence(
    [
      ...listing.findings,
      ...applyRules(rules, tools, { advice: true }),
      ...overBudget(tools, audience),
      ...overStrictLimits(tools, audience),
      ...(isEmpty ? [emptyList()] : []),
    ],
    { rules, configured: config.rules, read },
  );
  const findings = explainIgnores(unsilenced, read).map(
    (each) => asConfigured(each, config.rules) ?? each,
  );
  return { ...toFindingsResult(findings, options), tools, notes, root };
}

// Each subject has a heavy library of its own.
async function list(
  { file, command = [], timeout }: AuditOptions,
  cwd: string,
  signal: AbortSignal,
): Promise<Listing> {
  const [program] = command;
  if (program === undefined && timeout !== undefined) {
    throw invalid(
      "invalid_option",
      "--timeout is for a server, and none was given.",
      "Put the server's command after --, or leave --timeout out.",
    );
  }
  if (program !== undefined && file !== undefined) {
    throw invalid(
      "contradictory_flags",
      `--file contradicts the command ${quote(program)}.`,
      "Audit one of them at a time.",
    );
  }
  if (file !== undefined) {
    const { listFile } = await import("./from-file.js");
    return unlessCancelled(signal, listFile(file, cwd));
  }
  if (program === undefined)
    return (await import("./from-project.js")).listProject(cwd, signal);

  const timeoutMs = timeout ?? DEFAULT_TIMEOUT_MS;
  if (program === "" || timeoutMs < 1 || timeoutMs > MAX_TIMEOUT_MS) {
    throw invalid(
      "invalid_option",
      program
        ? `--timeout got ${timeoutMs}.`
        : "The server's command is empty.",
      program
        ? `Give 1 to ${MAX_TIMEOUT_MS} milliseconds.`
        : "Put it after --.",
    );
  }
  const { listServer } = await import("./from-server.js");
  return listServer(command, { cwd, timeoutMs, signal });
}
