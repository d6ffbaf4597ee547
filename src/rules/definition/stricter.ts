import { isRecord } from "../../project/json.js";
import { words } from "../../spec/name.js";
import { mainVerb } from "../../spec/safety.js";
import { quote } from "../../text.js";
import { nameValid } from "../names.js";
import { safetyConsistent, safetyDeclared } from "../safety.js";
import { SHARED_RULES } from "../shared.js";
import type { Hit, ToolRule } from "../tool-rule.js";
import type { Audience, ListedTool } from "./definition.js";
import { aimsAt } from "./targets.js";

type Refinement = (hits: Hit[], tool: ListedTool, audience: Audience) => Hit[];

const CURSOR_MAX = 60;
// VS Code's prefix takes up to 18 of a name's 64 characters.
const VSCODE_PREFIX = 18;

const prefixedName: Refinement = (hits, { name }, audience) => {
  const { serverName = "" } = audience;
  const prefix = Math.min(`mcp_${serverName}_`.length, VSCODE_PREFIX);
  const isHidden = serverName.length + name.length > CURSOR_MAX;
  const isCut = aimsAt(audience, "vscode") && prefix + name.length > 64;
  if (hits.length > 0 || !(isHidden || isCut)) return hits;
  const server = serverName
    ? `the server's name, ${quote(serverName)},`
    : "a server's name";
  return [
    {
      severity: isHidden && aimsAt(audience, "cursor") ? "error" : "warning",
      message: `With ${server} before it, the name is too long for ${isHidden ? "Cursor" : "VS Code"}.`,
      fix: `Keep the two within ${CURSOR_MAX} characters.`,
    },
  ];
};

const directoryLabels: Refinement = (hits, { title, entry }, audience) => {
  if (!aimsAt(audience, "claude-directory")) return hits;
  const hints = isRecord(entry.annotations) ? entry.annotations : {};
  const missing = [
    !title && "title",
    hints.openWorldHint === undefined && "openWorldHint",
  ];
  return [
    ...hits.map((hit): Hit => ({ ...hit, severity: "error" })),
    ...missing.filter(Boolean).map((key) => ({
      message: `It has no ${key}.`,
      fix: "Give it a title and annotations.openWorldHint.",
    })),
  ];
};

// Whatever follows one of these, it does not only read.
const SURELY_WRITES =
  /^(create|insert|append|update|edit|modify|rename|replace|upsert|send|publish|submit)$/;

// Too unsure to infer a flag from, so also no evidence against a declared one.
const OFTEN_READS =
  /^(query|check|download|export|generate|load|open|resolve)$/;

const contradictedName: Refinement = (hits, { name, isDestructive }) => {
  const all = words(name);
  const verb = mainVerb(all);
  if (!verb) return hits;
  const reads = (part: string[]): boolean => mainVerb(part)?.effect === "reads";
  const at = all.indexOf(verb.word);
  // In `get_create_options`, the verb only names what is read.
  if (SURELY_WRITES.test(verb.word) && !reads(all.slice(0, at)))
    return hits.map((hit) => ({ ...hit, severity: "error" }));
  // In `resend_list_emails`, it is the service's name.
  const isService = at === 0 && reads(all.slice(1, 2)) && reads(all.slice(1));
  if (verb.effect === "changes" && (isService || OFTEN_READS.test(verb.word)))
    return hits.filter((hit) => !hit.isAdvice);
  if (hits.length > 0 || verb.effect !== "destroys" || isDestructive !== false)
    return hits;
  return [
    {
      at: "isDestructive",
      // A "write" or a "reset" may lose nothing; a "delete" does.
      severity: /^(del(ete)?|destroy|drop|erase|purge|wipe|rm)$/.test(verb.word)
        ? "error"
        : "warning",
      message: `It is marked as not destructive, but "${verb.word}" destroys data.`,
      fix: "Mark it as destructive, or rename it if nothing is lost.",
    },
  ];
};

const REFINEMENTS = new Map<ToolRule, Refinement>([
  [nameValid, prefixedName],
  [safetyDeclared, directoryLabels],
  [safetyConsistent, contradictedName],
]);

/** The rules shared with `check`, with what only an audience or a list adds to them. */
export function sharedRules(audience: Audience): ToolRule<ListedTool>[] {
  return SHARED_RULES.map((rule) => ({
    ...rule,
    inspect(all) {
      const inspect = rule.inspect(all);
      const refine = REFINEMENTS.get(rule) ?? ((hits) => hits);
      return (tool) => refine(inspect(tool), tool, audience);
    },
  }));
}
