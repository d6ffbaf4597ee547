import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../project/project.js";
import { lastName, stringOf } from "../syntax/nodes.js";

const COUNTS =
  /^(toHaveLength|toBe|toEqual|toHaveBeenCalledTimes|(strict)?[eE]qual)$/;

/** Assertions on the exact list or number of tools, which one more would break. */
export function findPinningTests(
  project: Project,
  names: ReadonlySet<string>,
  entries: number,
): Node[] {
  const counts = new Set(
    [names.size, entries].filter((count) => count > 0).map(String),
  );
  return project.sources
    .matching(/tool/i, project.files.tests)
    .flatMap((file) => {
      const lists = file
        .getDescendantsOfKind(SyntaxKind.ArrayLiteralExpression)
        .filter((list) => {
          const listed = list
            .getElements()
            .filter((each) => names.has(stringOf(each) ?? ""));
          const statement =
            list.getFirstAncestor(Node.isStatement)?.getText() ?? "";
          const isExact =
            /\.(to(Strict)?Equal|deep(Strict)?Equal)\(/.test(statement) &&
            !/arrayContaining/.test(statement);
          const isOfTools =
            /expect\([^)]*tool|names/i.test(statement) &&
            Node.isCallExpression(list.getParent());
          return (
            listed.length > 0 &&
            (listed.length === names.size
              ? isExact || listed.length > 1
              : isExact && isOfTools)
          );
        });
      const numbers = file
        .getDescendantsOfKind(SyntaxKind.CallExpression)
        .filter((call) => {
          if (!COUNTS.test(lastName(call.getExpression()) ?? "")) return false;
          const countsTools =
            /tools\b.*(length|size)|registerTool|\.tool\b/is.test(
              call.getText(),
            );
          return (
            countsTools &&
            call.getArguments().some((each) => counts.has(each.getText()))
          );
        });
      return [...lists, ...numbers];
    });
}
