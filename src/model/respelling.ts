import { escapeRegExp } from "../util/text.js";
import { type NameCase, words } from "./name.js";
import { folded, isAffix, renamed } from "./renaming.js";
import { asVerb } from "./verbs.js";

/** A tool's old and new name, and what that makes of the identifiers and paths that were made from it. */
export class Respelling {
  readonly from: string;
  readonly to: string;
  /** The names of the other tools. */
  readonly others: readonly string[];
  /** The old words and the new: whole, then without the service or the suffix, which code often leaves out. */
  readonly #forms: [string[], string[]][];

  constructor(from: string, to: string, others: readonly string[]) {
    this.from = from;
    this.to = to;
    this.others = others;
    const [old, next] = [words(from), words(to)];
    const hasService = (all: string[]): boolean =>
      all.length > 2 && !asVerb(all[0] ?? "");
    const last = old.at(-1);
    const hasSuffix =
      old.length > 1 &&
      (last === "tool" ||
        (old.length > 2 &&
          others.filter((each) => words(each).at(-1) === last).length * 2 >
            others.length));
    this.#forms = [[old, next]];
    if (hasService(old))
      this.#forms.push([old.slice(1), hasService(next) ? next.slice(1) : next]);
    if (hasSuffix)
      this.#forms.push([
        old.slice(0, -1),
        next.length > 1 && next.at(-1) === last ? next.slice(0, -1) : next,
      ]);
  }

  /** The letters that every text which was made from the old name has. */
  get shortest(): string {
    const [whole = [], ...parts] = this.#forms.map(([old]) => old);
    return whole
      .filter((word) => parts.every((part) => part.includes(word)))
      .join("");
  }

  /** The new spelling of a text that was made from the old name. `usual` is the case for a text that shows none. */
  of(text: string, usual: NameCase = "camel"): string | undefined {
    const match = this.#match(text);
    return match && renamed(text, match.core, match.next, usual);
  }

  /** Whether it is the name and no more, as a business function's may be too. */
  isBare(text: string): boolean {
    return this.#match(text)?.rest.length === 0;
  }

  /** Text that a helper or a framework makes the name from, as it must now be written. */
  written(text: string): string | undefined {
    const { from, to } = this;
    if (text === from) return to;
    const prefix = from.endsWith(text) && from.slice(0, -text.length);
    return text && prefix && to.startsWith(prefix)
      ? to.slice(prefix.length)
      : this.of(text, "kebab");
  }

  #match(
    text: string,
  ): { core: string; next: string; rest: string[] } | undefined {
    const own = words(text);
    const isOfLongerName = this.others.some(
      (other) =>
        folded(other).length > folded(this.from).length &&
        runIn(own, words(other)),
    );
    if (isOfLongerName) return undefined;
    for (const [index, [old, next]] of this.#forms.entries()) {
      const run = runIn(own, old);
      if (!run) continue;
      const rest = own.toSpliced(run.start, run.core.length);
      if ((index === 0 && old.length > 1) || rest.every(isAffix))
        return { core: run.core.join("_"), next: next.join("_"), rest };
    }
    return undefined;
  }
}

/** Whether a name is unlikely to be meant as a plain word, as `search` is likely to be. */
export function isDistinctive(name: string): boolean {
  return words(name).length > 1;
}

/** The run of words that spells the wanted ones, however it is split: `heap snapshot` spells `heapsnapshot`. */
function runIn(
  own: readonly string[],
  wanted: readonly string[],
): { start: number; core: string[] } | undefined {
  for (let start = 0; start < own.length; start++)
    for (let end = start + 1; end <= own.length; end++) {
      const core = own.slice(start, end);
      if (core.join("") === wanted.join("")) return { start, core };
    }
  return undefined;
}

/** Where a text has a name as a word of its own, also after a host's prefix. A part of a path or a member's name is none. */
export function wordMentions(text: string, name: string): number[] {
  const word = new RegExp(
    String.raw`(?<=^|[^\w$/.-]|\\[nt]|\.\.\.|\bmcp__[\w-]+__|\bmcp_[a-z\d-]+_|(?<!\w)/)${escapeRegExp(name)}(?![\w$-]|/\w|\.[cm]?[jt]sx?\b)`,
    "g",
  );
  return [...text.matchAll(word)].map(({ index }) => index);
}

/** As `wordMentions`. A plain word counts only where the sentence says that it is a tool. */
export function proseMentions(text: string, name: string): number[] {
  return wordMentions(text, name).filter((at) => {
    if (isDistinctive(name)) return true;
    const before = text.slice(Math.max(0, at - 20), at);
    const after = text.slice(at + name.length, at + name.length + 30);
    return (
      /^(\\?[`'"])? tool\b|^ is not implemented yet/.test(after) ||
      (/\b(call|use|try|run|tool) \\?`$/i.test(before) && /^\\?`/.test(after))
    );
  });
}
