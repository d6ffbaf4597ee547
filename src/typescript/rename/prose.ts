import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import { isDistinctive, proseMentions } from "../../model/respelling.js";
import type { Project } from "../../project/project.js";
import type { Splice } from "../edit/splice.js";
import { nodeAt } from "../modules/sources.js";
import { pathOf } from "../syntax/parse.js";

const TEXTS = new Set([
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.TemplateHead,
  SyntaxKind.TemplateMiddle,
  SyntaxKind.TemplateTail,
  SyntaxKind.JsxText,
]);
const QUERY =
  /^\W*((select|insert|update|delete|call|with)\b[^]*\b(from|into|set)\b[^.]*|(SELECT|CALL)\b[^]*|(query|mutation)\b[^]*\{[^]*)$/;

/** Replaces a word in the sentences and lists of a file's strings, in its comments, or in both. SQL and GraphQL are no sentences. */
export function proseSplices(
  project: Project,
  file: SourceFile,
  [from, to]: readonly [string, string],
  where: { strings: boolean; comments: boolean },
): Splice[] {
  return proseMentions(file.getFullText(), from).flatMap((start) => {
    const end = start + from.length;
    const node = nodeAt(project, { file: pathOf(file), line: 0, start, end });
    const isToken =
      !Node.isSourceFile(node) &&
      node.getStart() <= start &&
      node.getChildCount() === 0;
    // As in the event "send_mail.failed".
    const isDotted = /^\.\w/.test(file.getFullText().slice(end, end + 2));
    const isWanted = isToken
      ? where.strings && !isDotted && isSentence(node, from)
      : where.comments;
    return isWanted ? { start, end, text: to } : [];
  });
}

function isSentence(node: Node, name: string): boolean {
  if (Node.isRegularExpressionLiteral(node)) return isDistinctive(name);
  if (!TEXTS.has(node.getKind())) return false;
  const whole = node.getFirstAncestor(Node.isTemplateExpression) ?? node;
  const tag = whole.getParentIfKind(SyntaxKind.TaggedTemplateExpression);
  return (
    /[\s,]|tools?=/i.test(whole.getText()) &&
    !QUERY.test(whole.getText()) &&
    !/sql|gql|graphql|query/i.test(tag?.getTag().getText() ?? "")
  );
}
