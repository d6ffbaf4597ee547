import { mainVerb } from "../../model/safety.js";
import { asVerb, type Effect, type Verb } from "../../model/verbs.js";
import { type Operation, textOf } from "./api.js";
import { ownId, phraseOf, wordsOf } from "./naming.js";

const CAUTION: Effect[] = ["reads", "adds", "changes", "destroys"];
const METHOD_EFFECTS: Record<string, Effect> = {
  GET: "reads",
  HEAD: "reads",
  DELETE: "destroys",
};

// With no method to go by these may write, but they are no evidence against a GET.
const OFTEN_READS = /^(query|check|download|export|resolve|load)$/;

function asReading(phrase: string[]): string[] {
  return phrase.map((word, index) => {
    const checksIn =
      word === "check" && /^(in|out)$/.test(phrase[index + 1] ?? "");
    return OFTEN_READS.test(word) && !checksIn ? "get" : word;
  });
}

/** The verbs in a GET's id, path and summary. Its method already says that it reads. */
function verbsOfRead(operation: Operation): (Verb | undefined)[] {
  const { operationId, path, summary, raw } = operation;
  const id = asReading(wordsOf(ownId(operation).split(/[./]/).at(-1) ?? ""));
  const end = asReading(
    /\}$/.test(path) ? [] : wordsOf(path.split("/").at(-1) ?? ""),
  );
  const [first, last] = [asVerb(end[0] ?? ""), asVerb(end.at(-1) ?? "")];
  const start = asVerb(id[0] ?? "");
  if ((start?.effect === "reads" && !start.isAlsoNoun) || id[0] === "list") {
    // What follows `get` is what is got, unless the id only spells out a path that ends in a verb.
    const isJoined = id.some((word) => /^(and|or|then)$/.test(word));
    const isCommand =
      end.length === 1 || (first?.effect === "destroys" && end[1] === "all");
    const ending = isCommand ? first : last;
    return [
      isJoined ? mainVerb(id) : undefined,
      ending?.isAlsoNoun === false ? ending : undefined,
    ];
  }
  // In `openOrders`, "open" says which ones.
  const isAdjective = (all: string[]): boolean =>
    all[0] === "open" && /[^s]s$/.test(all.at(-1) ?? "");
  if (isAdjective(operationId ? id : end)) return [];
  const named = mainVerb(asReading(phraseOf(operation)));
  const [lead = ""] = asReading(
    wordsOf(summary || textOf(raw.description))
      .slice(0, 2)
      .map((word) => word.replace(/s$/, "")),
  );
  const said = asVerb(lead);
  // In `inviteRequests_list`, the summary confirms which word is the verb.
  if (said?.effect === "reads" && lead === id.at(-1)) return [];
  const saysRead = id.some((word) => asVerb(word)?.effect === "reads");
  return [
    named,
    // With no id, the verb may end the path, as in `GET /cache/clear` or `GET /views.open`.
    operationId
      ? undefined
      : asVerb(
          asReading(
            wordsOf(end.length > 0 ? (path.split(/[/.:]/).at(-1) ?? "") : ""),
          )[0] ?? "",
        ),
    operationId ? undefined : first,
    !saysRead && said?.isAlsoNoun === false && said.effect !== "reads"
      ? { ...said, effect: "changes" }
      : undefined,
  ];
}

/** What an operation does, by the more cautious of its method and its verb. */
export function effectOf(operation: Operation): Verb {
  const { method, operationId, path } = operation;
  const last =
    operationId || /\}$/.test(path)
      ? undefined
      : asVerb(wordsOf(path.split("/").at(-1) ?? "")[0] ?? "");
  const found =
    METHOD_EFFECTS[method] === "reads"
      ? verbsOfRead(operation)
      : [mainVerb(phraseOf(operation)), last];
  const verbs = found.filter((verb) => verb !== undefined);
  // POST is no more than additive only where its verb says so.
  const onlyAdds = method === "POST" && verbs[0]?.effect === "adds";
  const effect = METHOD_EFFECTS[method] ?? (onlyAdds ? "adds" : "changes");
  return verbs.reduce(
    (worst, verb) =>
      CAUTION.indexOf(verb.effect) > CAUTION.indexOf(worst.effect)
        ? verb
        : worst,
    {
      word: method,
      effect,
      isAlsoNoun: false,
    },
  );
}
