import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Span } from "../../model/contract.js";
import { isGenerated } from "../../project/generated.js";
import { remembered } from "../../util/collections.js";
import { literal } from "../../util/literal.js";
import { insertBeside } from "../edit/insert-beside.js";
import { removalOf } from "../edit/remove.js";
import type { Edit } from "../edit/splice.js";
import { sourcesOf } from "../modules/sources.js";
import type { Style } from "../style/style.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  keyOf,
  lastName,
  stringOf,
  unwrap,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import type { Footprint } from "./footprint.js";
import { registryOf } from "./mirrors.js";
import { usesOfName } from "./name-uses.js";
import { containerOf, membersAround } from "./pieces.js";
import type { Siblings } from "./siblings.js";

/** Where tests and JSON manifests list or count the tools that one is registered with. */
export interface Pins {
  /** The tool's entries in lists that name all of its group, or in a manifest most tools. */
  entries: Node[];
  counts: Node[];
  /** Its rows in tests' tables of all the tools, which say more than the name. */
  tables: Span[];
  /** Lists in tests that name it and only some others. */
  partial: Span[];
}

const COUNTS =
  /^(toHaveLength|toHaveBeenCalledTimes|toBe|toEqual|toStrictEqual|equal|strictEqual|lengthOf|length)$/;

export function pinsOf(tool: Footprint, siblings: Siblings): Pins {
  const { project, name } = tool;
  const registry = registryOf(tool, siblings);
  const groups = [
    siblings.names,
    ...(registry ? [[...siblings.namedIn(registry)]] : []),
  ];
  const manifests = project.draft
    .list()
    .filter(
      (path) =>
        /^([^/]+\/)?[^/]*(manifest|server|tools|mcp|package)[^/]*\.json$/.test(
          path,
        ) &&
        !/lock/.test(path) &&
        !isGenerated(project, path),
    );
  const entryOf = (use: Node): Node[] => {
    const [member, outer] = membersAround(use);
    const entry = member && keyOf(member) === "name" ? outer : member;
    const isOneLine =
      !Node.isStatement(entry) ||
      (Node.isExpressionStatement(entry) &&
        !entry.getFirstDescendant(isFunction));
    return entry && isOneLine && !tool.pieceAround(entry) ? [entry] : [];
  };
  const namesIn = (entry: Node): string[] => {
    // Statements count only where they differ in nothing but the name.
    const pattern = entry.getText().split(name);
    const members = entry.getParentOrThrow().forEachChildAsArray();
    return siblings.names.filter((other) =>
      members.some((each) =>
        Node.isStatement(entry)
          ? each.getText() === pattern.join(other)
          : [each, ...descendantsOf(each, SyntaxKind.StringLiteral)].some(
              (part) => (stringOf(part) ?? keyOf(part)) === other,
            ),
      ),
    );
  };

  const inTests = [
    ...new Set(usesOfName(project, name, project.files.tests).flatMap(entryOf)),
  ];
  // An assertion with more arguments than the name says more than that the tool is there.
  const isBare = (entry: Node): boolean =>
    // A test of which tools a model called is no list of them.
    !/tool_?calls/i.test(entry.getFirstAncestor(isFunction)?.getText() ?? "") &&
    descendantsOf(entry, SyntaxKind.CallExpression).every(
      (call) => call.getArguments().length < 2,
    ) &&
    [entry, ...descendantsOf(entry, SyntaxKind.StringLiteral)].some(
      (each) => stringOf(each) === name,
    );
  const exact = inTests.filter(
    (entry) =>
      isBare(entry) &&
      groups.some(
        (group) =>
          group.length > 1 &&
          group.every((each) => namesIn(entry).includes(each)),
      ),
  );
  const inManifests = usesOfName(project, name, manifests)
    .flatMap(entryOf)
    .filter((entry) => namesIn(entry).length * 2 > siblings.names.length);
  const tables = inTests.filter(
    (entry) =>
      Node.isObjectLiteralExpression(entry) &&
      siblings.namedIn(containerOf(entry)).size >=
        Math.max(3, siblings.names.length * 0.9),
  );
  const sizes = new Set(groups.map(({ length }) => length));
  const counts = sourcesOf(project)
    .matching(
      new RegExp(`[(,] ?(${[...sizes].join("|")})[,)]`),
      project.files.tests,
    )
    .flatMap((file) => descendantsOf(file, SyntaxKind.NumericLiteral))
    .filter((number) => {
      const call = number.getParent();

      if (
        !sizes.has(number.getLiteralValue()) ||
        !isInvocation(call) ||
        !COUNTS.test(lastName(call.getExpression()) ?? "")
      )
        return false;
      if (!/length|Times|size/i.test(call.getText())) return false;
      const test = number.getFirstAncestor(isFunction);
      // A small number is too often that of something else.
      return (
        exact.some((entry) => entry.getFirstAncestor(isFunction) === test) ||
        (number.getLiteralValue() === siblings.names.length &&
          siblings.names.length > 2 &&
          /tools\b|Tool\)/i.test(call.getText()))
      );
    });
  return {
    entries: [
      ...exact.filter(
        (entry) =>
          Node.isStatement(entry) || stringOf(unwrap(entry)) !== undefined,
      ),
      ...inManifests,
    ],
    counts,
    tables: tables.map(spanOf),
    partial: inTests
      .filter(
        (entry) =>
          ![...exact, ...tables].includes(entry) && namesIn(entry).length > 1,
      )
      .map(spanOf),
  };
}

/** Adds a tool to the pins of its sibling. */
export async function pinEdits(
  { entries, counts }: Pins,
  from: string,
  tool: { name: string; description: string },
  style: Style,
): Promise<Edit[]> {
  const edits = countEdits(counts, 1);
  for (const model of entries) {
    const isSorted = /\.(sort|toSorted)\(/.test(
      model.getFirstAncestor(isFunction)?.getText() ?? "",
    );
    const next =
      isSorted &&
      model
        .getParentIfKind(SyntaxKind.ArrayLiteralExpression)
        ?.getElements()
        .find((each) => (stringOf(each) ?? "") > tool.name);
    if (next) {
      const gap =
        /\s*$/.exec(
          next.getFullText().slice(0, next.getLeadingTriviaWidth()),
        )?.[0] || " ";
      edits.push({
        container: next.getParentOrThrow(),
        added: 1,
        splices: [
          {
            start: next.getStart(),
            text: `${model.getText().replace(from, tool.name)},${gap}`,
          },
        ],
      });
      continue;
    }
    const described = descendantsOf(model, SyntaxKind.PropertyAssignment)
      .find((each) => keyOf(each) === "description")
      ?.getInitializer();
    const code = model
      .getText()
      .split(described?.getText() ?? "\0")
      .map((part) => part.replaceAll(from, tool.name))
      .join(literal(tool.description));
    edits.push(
      await insertBeside(
        {
          model,
          code,
          sortKey: tool.name,
          isPeer: (each) =>
            each.getText().startsWith(model.getText().split(from)[0] ?? ""),
        },
        style,
      ),
    );
  }
  return edits;
}

export function unpinEdits({ entries, counts }: Pins): Edit[] {
  return [...countEdits(counts, -1), ...removalOf(entries)];
}

function countEdits(counts: readonly Node[], by: number): Edit[] {
  const files = new Map<SourceFile, Map<number, string>>();
  for (const count of counts) {
    const numbers = remembered(
      files,
      count.getSourceFile(),
      () => new Map<number, string>(),
    );
    for (const start of [count.getStart(), ...retellings(count)])
      numbers.set(start, count.getText());
  }
  return [...files].map(([container, numbers]) => ({
    container,
    splices: [...numbers].map(([start, text]) => ({
      start,
      end: start + text.length,
      text: String(Number(text) + by),
    })),
    added: 0,
  }));
}

/** Where the test's title, or the comment above the assertion, gives the same count. */
function retellings(count: Node): number[] {
  const test = count.getFirstAncestor(isFunction)?.getParent();
  const [title] = isInvocation(test) ? test.getArguments() : [];
  const comments =
    count.getFirstAncestor(Node.isStatement)?.getLeadingCommentRanges() ?? [];
  const told = new RegExp(
    `(?<![\\w.])${count.getText()}(?= (\\w+ ){0,2}tools)`,
  );
  return [
    ...(Node.isStringLiteral(title)
      ? [{ at: title.getStart(), text: title.getText() }]
      : []),
    ...comments.map((each) => ({ at: each.getPos(), text: each.getText() })),
  ].flatMap(({ at, text }) => (told.test(text) ? at + text.search(told) : []));
}
