import { Node, type SourceFile, SyntaxKind, ts } from "ts-morph";
import type { RepoTool } from "../../model/contract.js";
import { folded } from "../../model/renaming.js";
import { stemOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { append, once, remembered } from "../../util/collections.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { branchOn } from "../footprint/pieces.js";
import { MAX_CODE_CHARS, sourcesOf } from "../modules/sources.js";
import { isEarlyExit } from "../syntax/guards.js";
import {
  computedKeyOf,
  descendantsOf,
  holderOf,
  isFunction,
  keyOf,
  lastName,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { depthProblem } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import { constantOf, literalValue, type Scope } from "../values/value.js";
import { type Handler, handlersIn } from "./functions.js";

/** The places of a file that go by a name, the surest sign of a handler first. */
const ROUTES = ["branch", "entry", "function"] as const;
type Place = { route: (typeof ROUTES)[number]; read(): Handler[] };

/** Finds the handlers that are looked up by a tool's name. Each file is indexed once, for all tools. */
export class Dispatch {
  readonly #project: Project;
  readonly #evaluator: Evaluator;
  readonly #tools: () => readonly RepoTool[];
  readonly #places = new Map<string, Map<string, Place[]>>();

  /** The files that have each tool's words in their text, or as their name. */
  readonly #files = once(() => {
    const wanted = new Set(this.#tools().flatMap(wordsFor));
    const files = new Map<string, string[]>();
    for (const path of this.#project.files.withRole("source")) {
      const text = this.#project.draft.text(path);
      if (text.length > MAX_CODE_CHARS) continue;
      for (const word of new Set([
        stemOf(path),
        ...(text.match(/[\w$-]+/g) ?? []),
      ]))
        if (wanted.has(word)) append(files, word, path);
    }
    return files;
  });

  constructor(project: Project, tools: () => readonly RepoTool[]) {
    this.#project = project;
    this.#evaluator = evaluatorOf(project);
    this.#tools = tools;
  }

  of(tool: RepoTool): Handler[] {
    const paths = new Set(
      wordsFor(tool).flatMap((word) => this.#files().get(word) ?? []),
    );
    const places = [...paths].flatMap((path) => {
      const index = remembered(this.#places, path, () =>
        placesIn(this.#evaluator, sourcesOf(this.#project).get(path), path),
      );
      return namesOf(tool).flatMap((name) => index.get(name) ?? []);
    });
    const [branches = [], entries = [], functions = []] = ROUTES.map((route) =>
      places
        .filter((place) => place.route === route)
        .flatMap((place) => place.read()),
    );
    const chosen = [...branches, ...entries];
    return chosen.length > 0 ? chosen : functions;
  }
}

/** A helper may have put more around the name that is written. */
function namesOf(tool: RepoTool): string[] {
  return [
    ...new Set(
      mergedOf(tool).readings.flatMap(({ name }) =>
        name && !name.isPartial ? name.value : [],
      ),
    ),
  ];
}

/** A file that dispatches on a tool has one of these: its name, or what holds the name or the tool. */
function wordsFor(tool: RepoTool): string[] {
  const holders = mergedOf(tool)
    .readings.flatMap(({ name }) => name?.origins ?? [])
    .flatMap((origin) => keyOf(holderOf(origin) ?? origin) ?? [])
    .filter((key) => key !== "name");
  return [
    ...namesOf(tool).flatMap((name) => name.match(/[\w$-]+/g)?.at(-1) ?? []),
    ...holders,
    ...(tool.source.identifier ? [tool.source.identifier] : []),
  ];
}

function placesIn(
  evaluator: Evaluator,
  file: SourceFile,
  path: string,
): Map<string, Place[]> {
  const places = new Map<string, Place[]>();
  if (depthProblem(file)) return places;
  const textOf = (node: Node | undefined): string | undefined => {
    evaluator.refill();
    const value = constantOf(evaluator.evaluate(node));
    return typeof value === "string" ? value : undefined;
  };
  const add = (
    name: string | undefined,
    route: Place["route"],
    read: (name: string) => Handler[],
  ): void => {
    if (name !== undefined)
      append(places, name, { route, read: () => read(name) });
  };
  const held = (node: Node | undefined) => (): Handler[] => {
    evaluator.refill();
    return handlersIn(evaluator, evaluator.evaluate(node)).map((each) => ({
      ...each,
      written: node,
    }));
  };

  for (const clause of descendantsOf(file, SyntaxKind.CaseClause)) {
    const subject = clause.getParent().getParent().getExpression();
    if (mayBeName(subject))
      add(textOf(clause.getExpression()), "branch", (name) =>
        clausesFrom(clause).map((node) => ({
          node,
          scope: assuming(evaluator, subject, name),
        })),
      );
  }
  for (const test of descendantsOf(file, SyntaxKind.BinaryExpression, (each) =>
    /^===?$/.test((each as ts.BinaryExpression).operatorToken.getText()),
  )) {
    const sides = [test.getLeft(), test.getRight()].map(unwrap);
    for (const [index, side] of sides.entries()) {
      const [branch, subject] = [branchOn(side), sides[1 - index]];
      if (Node.isIfStatement(branch) && subject && mayBeName(subject))
        add(textOf(side), "branch", (name) => [
          {
            node: branch.getThenStatement(),
            scope: assuming(evaluator, subject, name),
          },
        ]);
    }
  }
  // A server of one tool refuses every other name, and the rest of its function is the handler.
  for (const exit of descendantsOf(file, SyntaxKind.IfStatement).filter(
    isEarlyExit,
  )) {
    const test = exit.getExpression().asKind(SyntaxKind.BinaryExpression);
    const fn = exit.getFirstAncestor(isFunction);
    if (!fn || !test?.getOperatorToken().getText().startsWith("!=")) continue;
    const sides = [test.getLeft(), test.getRight()].map(unwrap);
    for (const [index, subject] of sides.entries())
      if (mayBeName(subject))
        add(textOf(sides[1 - index]), "function", () => [
          { node: fn, scope: evaluator.root },
        ]);
  }

  for (const object of descendantsOf(file, SyntaxKind.ObjectLiteralExpression))
    for (const member of object.getProperties())
      add(
        keyOf(member) ?? textOf(computedKeyOf(member)),
        "entry",
        held(valueOf(member)),
      );
  // As `handlers.set("name", handler)` and `new Map([["name", handler]])` have them.
  for (const pair of descendantsOf(
    file,
    [SyntaxKind.CallExpression, SyntaxKind.ArrayLiteralExpression],
    (each) =>
      ts.isCallExpression(each)
        ? each.arguments.length === 2 &&
          /\b(set|(register|add)\w*)$/.test(each.expression.getText())
        : (each as ts.ArrayLiteralExpression).elements.length === 2,
  )) {
    const [key, value] =
      "getElements" in pair ? pair.getElements() : pair.getArguments();
    add(textOf(key), "entry", held(value));
  }

  const module = evaluator.module(file);
  const exported = (key: string) => (): Handler[] =>
    handlersIn(evaluator, evaluator.member(module, key));
  for (const key of module.members.keys()) {
    const isMain =
      /^(default|handler?|execute|run)$/.test(key) ||
      folded(key) === folded(stemOf(path));
    for (const name of new Set([key, isMain ? stemOf(path) : key]))
      add(name, "function", exported(key));
  }
  for (const method of descendantsOf(file, SyntaxKind.MethodDeclaration))
    add(keyOf(method), "function", held(method));
  return places;
}

/** A tool called `delete` is not handled by the `case "delete"` of another's `action`. */
export function mayBeName(subject: Node): boolean {
  return /name|tool|func|^fn$/i.test(lastName(subject) ?? subject.getText());
}

/** A `case`, and those that it falls through to. */
function clausesFrom(clause: Node): Node[] {
  const clauses = [clause];
  const leaves = (node: Node): boolean =>
    descendantsOf(node, [
      SyntaxKind.BreakStatement,
      SyntaxKind.ReturnStatement,
      SyntaxKind.ThrowStatement,
    ]).length > 0;
  for (const each of clauses) {
    const next = !leaves(each) && each.getNextSibling();
    if (next) clauses.push(next);
  }
  return clauses;
}

/** The scope of a branch that several tools share, where the name is this one. */
function assuming(evaluator: Evaluator, subject: Node, name: string): Scope {
  const variable = Node.isIdentifier(subject) && declarationOf(subject);
  return {
    node: subject.getFirstAncestor(isFunction) ?? subject.getSourceFile(),
    parent: evaluator.root,
    variables: new Map(variable ? [[variable, () => literalValue(name)]] : []),
  };
}
