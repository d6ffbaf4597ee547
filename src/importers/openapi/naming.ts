import { createHash } from "node:crypto";
import { MAX_NAME_LENGTH, parseNamePart, words } from "../../model/name.js";
import { mainVerb } from "../../model/safety.js";
import { asVerb } from "../../model/verbs.js";
import { invalid } from "../../util/errors.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { type Api, type Operation, textOf } from "./api.js";

const MAX_SERVICE_LENGTH = 32;
const FILLER =
  /^(the|api|apis|rest|open|openapi|swagger|web|http|public|platform|documentation|docs|reference|specification|service|s|v?\d+)$/;

/** The prefix of names and environment variables: as given, or the title's first telling word. */
export function serviceOf(
  { root, label }: Api,
  given: string | undefined,
): string {
  const title = textOf(isRecord(root.info) && root.info.title);
  const guess = wordsOf(title.toLowerCase()).find(
    (word) => /^[a-z]/.test(word) && !FILLER.test(word),
  );
  const service = given === undefined ? (guess ?? "api") : parseNamePart(given);
  if (/^[a-z]/.test(service) && service.length <= MAX_SERVICE_LENGTH)
    return service;
  throw invalid(
    "invalid_name",
    `${quote(service)} cannot be the service of ${label}: it must start with a letter and have at most ${MAX_SERVICE_LENGTH} characters.`,
    "Pass a short word, as in --service shop.",
  );
}

export function wordsOf(text: string): string[] {
  return words(text.normalize("NFKD").replace(/\p{M}/gu, ""));
}

const METHOD_VERBS: Record<string, string> = { PUT: "update", PATCH: "update" };

/** The id without the path and method that FastAPI appends to a function's name. */
export function ownId({ operationId = "", method, path }: Operation): string {
  const suffix = `${path.replace(/\W/g, "_")}_${method.toLowerCase()}`;
  return operationId.endsWith(suffix) && operationId !== suffix
    ? operationId.slice(0, -suffix.length)
    : operationId;
}

/** An operation's action, then its resource. */
export function phraseOf(operation: Operation): string[] {
  const { method, path } = operation;
  const usual = METHOD_VERBS[method] ?? method.toLowerCase();
  const segments = path
    .split("/")
    .filter((each) => each && !/^(api|v\d[\d.]*)$/.test(each));
  const named = segments.filter((each) => !each.includes("{")).flatMap(wordsOf);
  // In `orders/list` and `shop.orders.list`, only the last part holds a verb.
  const parts = ownId(operation)
    .split(/[./]/)
    .map(wordsOf)
    .filter((part) => part.length > 0);
  const own = parts.pop();
  if (!own) {
    const last = /\{(.*)\}$/.exec(segments.at(-1) ?? "")?.[1];
    return [usual, ...named, ...(last ? ["by", ...wordsOf(last)] : [])];
  }
  const main = mainVerb(own);
  const isFirst =
    own[0] === usual ||
    (asVerb(own[0] ?? "") !== undefined && /^(and|or)$/.test(own[1] ?? "")) ||
    (main !== undefined && asVerb(own[0] ?? "")?.isAlsoNoun === false);
  // A write's id starts with its verb, even one that we do not know.
  const startsWithVerb =
    /^P/.test(method) &&
    main?.isAlsoNoun !== false &&
    own.length + parts.length > 1 &&
    /^[a-z]/.test(own[0] ?? "");
  const at =
    isFirst || startsWithVerb
      ? 0
      : own.findIndex((word) => word === main?.word && asVerb(word));
  const rest = own.filter((_word, index) => index !== at);
  const groups = parts.filter(
    (part) => !part.every((word) => rest.includes(word)),
  );
  const resource = [...groups.flat(), ...rest];
  const action = own[at] ?? usual;
  // `search` at `/search` says it once.
  const fromPath = named.filter((word) => word !== action);
  return [action, ...(resource.length > 0 ? resource : fromPath)];
}

/**
 * A name for every operation, whichever are picked. `known` names, by
 * operation id, stay as they are.
 */
export function nameOperations(
  operations: readonly Operation[],
  service: string,
  known: ReadonlyMap<string, string>,
): Map<Operation, string> {
  const wanted = operations.map((operation) => {
    const [verb, ...resource] = phraseOf(operation);
    const rest =
      resource.length > 1 && resource[0] === service
        ? resource.slice(1)
        : resource;
    return {
      operation,
      name: known.get(operation.id) ?? [service, verb, ...rest].join("_"),
    };
  });
  // `a_b1` and `a_b_1` would share an identifier.
  const keyOf = (name: string): string => name.replaceAll("_", "");
  const uses = new Map<string, number>();
  for (const name of [...wanted.map((each) => each.name), ...known.values()])
    uses.set(keyOf(name), (uses.get(keyOf(name)) ?? 0) + 1);

  return new Map(
    wanted.map(({ operation, name }) => {
      const isFree =
        uses.get(keyOf(name)) === 1 && name.length <= MAX_NAME_LENGTH;
      if (isFree || known.has(operation.id)) return [operation, name];
      const hash = createHash("sha256")
        .update(operation.address)
        .digest("hex")
        .slice(0, 6);
      const start = `${name}_`.slice(0, MAX_NAME_LENGTH - hash.length);
      const stem = start
        .replace(/_[^_]{0,20}$/, "")
        .slice(0, MAX_NAME_LENGTH - hash.length - 1);
      return [operation, `${stem}_${hash}`];
    }),
  );
}
