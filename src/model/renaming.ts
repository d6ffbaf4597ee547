import { mostCommon } from "../util/collections.js";
import { capitalize, CASES, type NameCase, words } from "./name.js";
import { asVerb } from "./verbs.js";

const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g;
const PREFIX = /^(register|handle|create|make|build|define|configure|setup)$/;
const SUFFIX =
  /^(tools?|schemas?|input|output|args|arguments|param(eter)?s|props|options|handlers?|config|def(inition)?|declaration|spec|name|description|shape|result|fn|func|function|test|type|ts|js)$/;
const VERB = /^(get|list|create|update|delete|set|add|remove|search|read|run)$/;

const singular = (word: string): string => word.replace(/(?<=...)s$/, "");

/** Text with case and separators taken out, so that one name matches in any case. */
export function folded(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, "");
}

/** Whether code puts this word around a tool's name, as it does `handle` and `schema`. */
export function isAffix(word: string): boolean {
  return PREFIX.test(word) || SUFFIX.test(word);
}

/** Whether an identifier or a file's stem is named after a tool: it has at least half of its words, and not only a verb. */
export function isNamedAfter(text: string, name: string): boolean {
  const own = words(name).filter((word) => word !== "tool");
  const given = new Set(words(text).map(singular));
  const shared = own.filter((word) => given.has(singular(word)));
  return (
    shared.length * 2 >= own.length &&
    shared.some((word) => own.length === 1 || !VERB.test(word))
  );
}

/** Whether it is the tool's name and no more than words such as `handle` and `schema`. */
export function isNamedOnlyAfter(text: string, name: string): boolean {
  const own = words(name);
  return (
    isNamedAfter(text, name) &&
    words(text).filter((word) => own.includes(word)).length >=
      Math.max(own.length - 1, Math.min(2, own.length)) &&
    words(text).every((word) => own.includes(word) || isAffix(word))
  );
}

/** An identifier or a stem that is named after one tool, named after another in the same way. */
export function renamed(
  text: string,
  from: string,
  to: string,
  fallback: NameCase,
): string {
  const found = [...text.matchAll(WORD)];
  const own = found.map(([word]) => word.toLowerCase());
  const { start, end, replacement } = coreOf(own, words(from), words(to));
  const [first, last] = [found[start], found[end - 1]];
  if (!first || !last) return text;
  const core = text.slice(first.index, last.index + last[0].length);
  const separator = /[-_]/.exec(core)?.[0] ?? separatorOf(text, fallback);
  const isUpper = !/[a-z]/.test(text);
  const spelt = replacement.map((word, index) => {
    if (isUpper) return word.toUpperCase();
    const isCapital = index === 0 ? /^[A-Z]/.test(core) : separator === "";
    return isCapital ? capitalize(word) : word;
  });
  return (
    text.slice(0, first.index) +
    spelt.join(separator) +
    text.slice(first.index + core.length)
  );
}

/** For a name of one word, which shows none. */
function separatorOf(text: string, fallback: NameCase): string {
  if (!/[a-z]/.test(text)) return "_";
  if (/[A-Z]/.test(text)) return "";
  const usual = { kebab: "-", snake: "_", camel: "", pascal: "" };
  return /[-_]/.exec(text)?.[0] ?? usual[fallback];
}

/** Which of a text's words stand for the old name, and the words that take their place. */
function coreOf(
  own: string[],
  from: string[],
  to: string[],
): { start: number; end: number; replacement: string[] } {
  // Code often leaves out the service in front, or the suffix, that every name has.
  for (const [head, tail] of [
    [0, 0],
    [0, 1],
    [1, 0],
  ] as const) {
    const wanted = from.slice(head, from.length - tail);
    const start = own.findIndex((_word, at) =>
      wanted.every((word, index) => own[at + index] === word),
    );
    const end = start + wanted.length;
    const isWhole =
      head + tail === 0 ||
      (own.slice(0, start).every((word) => PREFIX.test(word)) &&
        own.slice(end).every((word) => SUFFIX.test(word)));
    if (wanted.length === 0 || start < 0 || !isWhole) continue;
    const dropsHead = head > 0 && to[0] === from[0] && !VERB.test(to[0] ?? "");
    const dropsTail = tail > 0 && to.at(-1) === from.at(-1);
    const replacement = to.slice(
      Number(dropsHead),
      to.length - Number(dropsTail),
    );
    return { start, end, replacement };
  }
  const isAround = (word: string, kind: RegExp): boolean =>
    kind.test(word) && (word === "tool" || !from.includes(word));
  const start = own.findIndex((word) => !isAround(word, PREFIX));
  const end = own.findLastIndex((word) => !isAround(word, SUFFIX)) + 1;
  const replacement = to.filter((word) => !own.slice(end).includes(word));
  return { start, end, replacement };
}

/** The case that most of the names are written in. One word shows none. */
export function caseOf(names: readonly string[]): NameCase | undefined {
  return mostCommon(
    names.flatMap((name): NameCase[] => {
      if (name.includes("-")) return ["kebab"];
      if (/.+_./.test(name)) return ["snake"];
      if (/^[A-Z].*[a-z]/.test(name)) return ["pascal"];
      return /[a-z][A-Z]/.test(name) ? ["camel"] : [];
    }),
  );
}

/** A name in its siblings' case, and with their suffix: `tool`, or a word of the product's name. */
export function nameAmong(
  name: string,
  siblings: readonly string[],
  product: string,
): string {
  const endings = siblings.map((each) => words(each).at(-1));
  const ending = mostCommon(endings) ?? "";
  const count = endings.filter((each) => each === ending).length;
  const isSuffix =
    count * 2 > siblings.length &&
    (ending === "tool" ||
      (count > 2 && !asVerb(ending) && words(product).includes(ending))) &&
    !words(name).includes(ending);
  const whole = isSuffix ? `${name}_${ending}` : name;
  // As in `shop_getOrder`, where only the service is set apart.
  const [service = "", ...rest] = words(whole);
  const mixed = siblings.filter(
    (each) =>
      each.startsWith(`${service}_`) &&
      /^[a-z\d]+_[a-z\d]+[A-Z][a-zA-Z\d]*$/.test(each),
  );
  return mixed.length * 2 > siblings.length && rest.length > 0
    ? `${service}_${CASES.camel(rest.join("_"))}`
    : CASES[caseOf(siblings) ?? "snake"](whole);
}

/** `Shop get order` */
export function titleOf(name: string): string {
  return capitalize(words(name).join(" "));
}
