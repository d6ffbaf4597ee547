import { styleText } from "node:util";
import { TextPrompt } from "@clack/core";
import { UserError } from "../../util/errors.js";
import { inert, inertLines } from "../../util/text.js";
import { answered } from "./ask.js";
import { dim, fitted, frame, room } from "./frame.js";

interface TextQuestion {
  message: string;
  /** Shown as a hint, and never taken for the answer. */
  placeholder?: string;
  initialValue?: string | undefined;
  isOptional?: boolean;
  /** Throws a `UserError` for an answer that will not do. */
  check?: (answer: string) => unknown;
  /** What the answer means. It is shown as it is typed, and stays. */
  explain?: (answer: string) => string;
  /** Shown while the question is open. */
  help?: string;
  keys?: string;
  /** Lets Tab answer too, and is told when it did. */
  onTab?: () => void;
}

/** Asks until the answer passes the same check that its flag gets. */
export async function askText(question: TextQuestion): Promise<string> {
  const { check, isOptional, initialValue, onTab } = question;
  // A line break in it would be taken for Enter.
  const shown = initialValue && inert(initialValue.replace(/\s+/g, " "));
  const meant = (text = ""): string =>
    text === shown ? (initialValue ?? "") : text.trim() && text;
  const prompt = new TextPrompt({
    initialValue: shown,
    validate(text) {
      if (!meant(text)) return isOptional ? undefined : "An answer is needed.";
      try {
        check?.(meant(text));
        return undefined;
      } catch (error) {
        if (error instanceof UserError) return `${error.message} ${error.hint}`;
        throw error;
      }
    },
    render() {
      return draw(this, question);
    },
  });
  let isTab = false;
  prompt.on("key", (_char, key) => {
    isTab = onTab !== undefined && key.name === "tab";
    if (isTab) key.name = "return";
  });
  const answer = meant(await answered(prompt.prompt()));
  if (isTab) onTab?.();
  return answer;
}

function draw(
  { state, userInput, cursor, error }: Omit<TextPrompt, "prompt">,
  { message, placeholder = " ", explain, help, keys }: TextQuestion,
): string {
  const notes = (text: string | undefined): string[] =>
    text ? fitted(text, 4).map(dim) : [];
  const meaning = notes(explain?.(userInput));
  if (state === "submit" || state === "cancel")
    return frame(state, message, [...notes(userInput || "none"), ...meaning]);

  const typed = userInput
    ? userInput.slice(0, cursor) + withCursor(userInput.slice(cursor) || "█")
    : dim(withCursor(placeholder));
  const below = [
    ...(state === "error"
      ? fitted(inertLines(error), 4).map((line) => styleText("yellow", line))
      : meaning),
    ...notes(help),
  ];
  // Of a long answer, the lines up to the cursor.
  const most = Math.max(room().rows - below.length - 2, 1);
  const end = Math.max(fitted(userInput.slice(0, cursor)).length + 1, most);
  const lines = fitted(typed).slice(0, end).slice(-most);
  return frame(state, message, [...lines, ...below], keys);
}

function withCursor(text: string): string {
  return text.replace(/^[^█]/u, (first) => styleText("inverse", first));
}
