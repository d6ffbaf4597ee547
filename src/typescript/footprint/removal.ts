import { Node, SyntaxKind } from "ts-morph";
import type { Span } from "../../model/contract.js";
import { removalOf, type Tidy } from "../edit/remove.js";
import type { Edit } from "../edit/splice.js";
import { bindingOf, moduleOf } from "../modules/bindings.js";
import { readersOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, isList, isWithin, membersOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { bindingsOf, declarationOf, exportedLocals } from "../syntax/scope.js";
import { spanOf } from "../syntax/span.js";
import type { Footprint, Piece } from "./footprint.js";
import { mirrorsOf } from "./mirrors.js";
import { containerOf, isElseIf, isSharedBranch } from "./pieces.js";
import type { Siblings } from "./siblings.js";

export interface Removal {
  edits: Edit[];
  /** The code that the edits take out. */
  cut: { file: string; text: string }[];
  /** Code that would break without the tool. */
  blockers: Span[];
  /** Code that names the tool and stays. */
  left: Span[];
  generated: string[];
}

/** How a tool is taken out of the files that it shares. Its own files go whole. */
export function removalOfTool(tool: Footprint, siblings: Siblings): Removal {
  const { followed, allowlists, generated, left } = mirrorsOf(tool, siblings);
  const isEntry = ({ node, role }: Piece): boolean =>
    role === "use"
      ? isList(containerOf(node))
      : role === "mention" &&
        isList(containerOf(node)) &&
        siblings.isListOfTools(containerOf(node)) &&
        siblings.namedIn(containerOf(node)).size > 1;
  const wanted = [...followed, ...allowlists, ...left.filter(isEntry)].filter(
    ({ node }) => !tool.ownFiles.has(pathOf(node)),
  );
  const isShared = ({ node, role }: Piece): boolean =>
    role === "branch" &&
    isSharedBranch(node) &&
    !(Node.isCaseClause(node) && node.getStatements().length === 0);
  const pieces = wanted
    .filter((piece) => !isShared(piece))
    .map(({ node }) => node);
  const staying = [
    ...left.filter((piece) => !isEntry(piece)),
    ...wanted.filter(isShared),
  ];
  // What the code that stays still reads must stay too.
  const isRead = (node: Node): boolean =>
    tool.pieceAround(node)?.role === "dependency" &&
    [node, ...descendantsOf(node, SyntaxKind.VariableDeclaration)]
      .flatMap(readersOf)
      .some((reader) => staying.some((piece) => isWithin(reader, piece.node)));
  const nodes = pieces.filter((node) => !isRead(node));
  const inChain = nodes.filter(
    (node) =>
      Node.isIfStatement(node) && (isElseIf(node) || node.getElseStatement()),
  );
  const members = nodes.filter((node) => !inChain.includes(node));
  const parts = inChain.map((node) =>
    node.asKindOrThrow(SyntaxKind.IfStatement).getThenStatement(),
  );

  return {
    edits: [
      ...removalOf(
        [...members, ...freedBindings(tool, [...members, ...parts])],
        closeEmptied,
        startWithComments,
      ),
      ...inChain.map(cutFromChain),
    ],
    cut: [...members, ...parts].map((node) => ({
      file: pathOf(node),
      text: node.getText(),
    })),
    blockers: [
      ...tool.strays,
      ...staying.filter(({ role }) => role === "use").map(({ node }) => node),
    ]
      .filter(
        (node) =>
          !tool.ownFiles.has(pathOf(node)) &&
          !tool.pieceAround(node)?.role.startsWith("de"),
      )
      .map(spanOf),
    left: staying
      .filter(({ role }) => role !== "use")
      .map(({ node }) => spanOf(node)),
    generated: [...new Set(generated.map(({ node }) => pathOf(node)))],
  };
}

/** The imported and required names that only the removed code reads, and the exports of files that go. */
function freedBindings(
  { project, ownFiles }: Footprint,
  removed: readonly Node[],
): Node[] {
  return [...new Set(removed.map(pathOf))]
    .map((path) => sourcesOf(project).get(path))
    .flatMap((file) => {
      const freed = [...bindingsOf(file).values()].filter((declaration) => {
        const readers = [
          ...readersOf(declaration),
          ...exportedLocals(file).filter(
            (name) => declarationOf(name) === declaration,
          ),
        ];
        return (
          bindingOf(declaration) &&
          readers.length > 0 &&
          readers.every((reader) =>
            removed.some((node) => isWithin(reader, node)),
          )
        );
      });
      const bindings = freed.map((declaration) => {
        const statement = bindingOf(declaration)?.statement;
        const isWhole =
          Node.isVariableStatement(statement) &&
          descendantsOf(statement, SyntaxKind.BindingElement).every((each) =>
            freed.includes(each),
          );
        return isWhole ? statement : declaration;
      });
      const lines = file.getExportDeclarations().filter((statement) =>
        ownFiles.has(
          moduleOf(project, {
            statement,
            specifier: statement.getModuleSpecifierValue() ?? "",
          }) ?? "",
        ),
      );
      return [...bindings, ...lines];
    });
}

/** A comment directly above a tool's code is about that tool. One above a single line may head a group. */
function startWithComments(node: Node): number {
  const text = node.getSourceFile().getFullText();
  const comments =
    node.getText().includes("\n") && node.getPos() > 0
      ? node.getLeadingCommentRanges()
      : [];
  return comments.reduceRight(
    (start, comment) =>
      /^[ \t]*\r?\n[ \t]*$/.test(text.slice(comment.getEnd(), start))
        ? comment.getPos()
        : start,
    node.getStart(),
  );
}

function cutFromChain(node: Node): Edit {
  const branch = node.asKindOrThrow(SyntaxKind.IfStatement);
  const above = isElseIf(node)
    ? node.getParentIfKind(SyntaxKind.IfStatement)
    : undefined;
  const [start, end] = above
    ? [above.getThenStatement().getEnd(), branch.getThenStatement().getEnd()]
    : [branch.getStart(), (branch.getElseStatement() ?? branch).getStart()];
  return {
    container: node.getSourceFile(),
    splices: [{ start, end, text: "" }],
    added: 0,
  };
}

/** A list that has lost its last member, and holds no comment, goes back on one line. */
const closeEmptied: Tidy = (edit, toRemove) => {
  const { container } = edit;
  if (
    !isList(container) ||
    !membersOf(container).every((each) => toRemove.has(each))
  )
    return edit;
  const rest = membersOf(container).reduce(
    (text, each) => text.replace(each.getText(), ""),
    container.getText(),
  );
  return /\/[/*]/.test(rest)
    ? edit
    : {
        ...edit,
        splices: [
          {
            start: container.getStart() + 1,
            end: container.getEnd() - 1,
            text: "",
          },
        ],
      };
};
