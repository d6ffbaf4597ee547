import type { AddOptions } from "../../importers/flags/options.js";
import { parseName, words } from "../../model/name.js";
import { mainVerb } from "../../model/safety.js";
import { asVerb } from "../../model/verbs.js";
import { UserError } from "../../util/errors.js";
import { askText } from "./ask-text.js";
import { warn, whileShowing } from "./frame.js";
import { without } from "./question.js";

/** The parts of a name, as in `service stock, action get, resource price`. */
export function partsOfName(name: string): string {
  const all = words(name);
  const main = all.indexOf(mainVerb(all)?.word ?? "");
  const last = main >= 0 ? main : Number(all.length !== 2);
  // In `get_or_create_user`, the action starts before its main verb.
  const plain = all.findIndex((word) => asVerb(word)?.isAlsoNoun === false);
  const first = plain >= 0 ? Math.min(plain, last) : last;
  return Object.entries({
    service: all.slice(0, first),
    action: all.slice(first, last + 1),
    resource: all.slice(last + 1),
  })
    .flatMap(([part, own]) =>
      own.length > 0 ? `${part} ${own.join("_")}` : [],
    )
    .join(", ");
}

/** `assertFree` checks the name against the repo's tools. */
export async function askName(
  initialValue: string | undefined,
  assertFree: (name: string) => Promise<void>,
): Promise<AddOptions> {
  const name = parseName(
    await askText({
      message: "Name the tool: service_action_resource",
      placeholder: "e.g. stock_get_price",
      initialValue,
      explain: partsOfName,
      check: parseName,
    }),
  );
  // It is slow, and an open prompt would drop what is typed meanwhile.
  try {
    await whileShowing("Reading the project…", () => assertFree(name));
  } catch (error) {
    if (!(error instanceof UserError && error.code === "tool_exists"))
      throw error;
    warn(error);
    return askName(name, assertFree);
  }
  return { name, ...without("service", "action", "resource") };
}
