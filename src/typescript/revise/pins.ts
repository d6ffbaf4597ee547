import { Node, SyntaxKind } from "ts-morph";
import type { ToolOutline } from "../../model/contract.js";
import { literal } from "../../util/literal.js";
import { namePattern } from "../edit/remove-names.js";
import type { Edit } from "../edit/splice.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  keyOf,
  lastName,
  rootOf,
  stringOf,
  valueOf,
} from "../syntax/nodes.js";
import { addMembers, replaceValue } from "./members.js";
import type { Subject } from "./subject.js";

/** A field whose value has changed. */
export interface Changed {
  /** The names that a test may know it by. */
  keys: string[];
  before: unknown;
  after: unknown;
}

const RUNS = /^(run|execute|handler?|invoke|call(Tool)?)$/;
const ASSERTS = /^(expect|assert)$/;
const COMPARES = /^(toBe|to(Strict)?Equal|(strict|deep|deepStrict)?equal)$/i;

/** The tests that name a tool, and which part of each is about it. */
export class TestsOf {
  readonly files: Node[];
  readonly #own: RegExp[];
  readonly #others: RegExp[];

  constructor({ project, tool }: Subject, others: readonly ToolOutline[]) {
    const patternsOf = ({ name, source }: ToolOutline): RegExp[] =>
      [name, source.identifier].flatMap((each) =>
        each && each !== "default" ? namePattern(each) : [],
      );
    this.#own = patternsOf(tool);
    this.#others = others.flatMap(patternsOf);
    this.files = project.files.tests
      .filter((path) => names(this.#own, project.draft.text(path)))
      .map((path) => sourcesOf(project).get(path));
  }

  /** By the nearest code around a node that names any tool: whether that is this one, and no other. */
  isAbout(node: Node): boolean {
    for (const around of node.getAncestors()) {
      const text = around.getText();
      if (names(this.#others, text)) return false;
      if (names(this.#own, text)) return true;
    }
    return false;
  }

  /** The calls that run the tool, the case for approval aside. */
  calls(): Node[] {
    return this.below([SyntaxKind.CallExpression]).filter(
      (call) =>
        Node.isCallExpression(call) &&
        RUNS.test(lastName(call.getExpression()) ?? "") &&
        !/\bapprove: \(\) => false/.test(call.getText()) &&
        this.isAbout(call.getExpression()),
    );
  }

  below<Kind extends SyntaxKind>(kinds: Kind[]): Node[] {
    return this.files.flatMap((file) => descendantsOf(file, kinds));
  }
}

function names(patterns: readonly RegExp[], text: string): boolean {
  return patterns.some((pattern) => text.search(pattern) >= 0);
}

/** Gives each assertion that expects a field's old value its new one. */
export async function repin(
  { style }: Subject,
  tests: TestsOf,
  changes: readonly Changed[],
): Promise<Edit[]> {
  const expected = [
    ...tests
      .below([SyntaxKind.PropertyAssignment])
      .map((member) => ({ key: keyOf(member), node: valueOf(member) })),
    ...tests.below([SyntaxKind.CallExpression]).flatMap(comparedIn),
  ].filter(({ node }) => isExpected(node) && tests.isAbout(node));

  const edits: Edit[] = [];
  for (const { keys, before, after } of changes) {
    for (const { key = "", node } of expected)
      if (keys.includes(key) && holds(node, before))
        edits.push(await replaceValue(node, after, style));
    const hint = keys.find((key) => key.endsWith("Hint"));
    if (before !== undefined || hint === undefined) continue;
    // An exact comparison of the hints would miss the one that is new.
    const objects = expected
      .filter(({ key }) => /^(readOnly|destructive)Hint$/.test(key ?? ""))
      .map(({ node }) => node.getParent()?.getParent())
      .filter(Node.isObjectLiteralExpression)
      .filter((each) => !each.getProperty(hint));
    for (const object of new Set(objects))
      edits.push(
        await addMembers(object, [`${hint}: ${literal(after)}`], style),
      );
  }
  return edits;
}

function holds(node: Node, value: unknown): boolean {
  return typeof value === "string"
    ? stringOf(node) === value
    : node.getText().replaceAll("_", "") === String(value);
}

/** The two sides of `expect(tool.key).toBe(value)` or `assert.equal(tool.key, value)`. */
function comparedIn(call: Node): { key: string | undefined; node: Node }[] {
  if (!Node.isCallExpression(call)) return [];
  const callee = call.getExpression();
  if (!COMPARES.test(lastName(callee) ?? "")) return [];
  const [subject] = descendantsOf(callee, SyntaxKind.CallExpression);
  const [actual, node] = [
    ...(subject?.getArguments().slice(0, 1) ?? []),
    ...call.getArguments(),
  ];
  return actual && node ? [{ key: lastName(actual), node }] : [];
}

/** Whether a value is one that an assertion expects, and not a test's own data. */
function isExpected(node: Node): boolean {
  const statement = node.getFirstAncestor(Node.isStatement);
  return (
    Node.isExpressionStatement(statement) &&
    ASSERTS.test(rootOf(statement.getExpression()).getText()) &&
    !/\.not\./.test(statement.getText())
  );
}
