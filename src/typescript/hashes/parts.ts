import { Node } from "ts-morph";
import type { FieldPath, ProjectTool } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { once } from "../../util/collections.js";
import { nodeAt } from "../modules/sources.js";
import { isInvocation, lastName } from "../syntax/nodes.js";
import { type ObjectValue, textIn } from "../values/value.js";
import { CodeHash } from "./code-hash.js";
import { codeOf, readingsOf, withoutBehaviour } from "./tool-code.js";

/** Hashes the parts of one tool, each from the narrowest code that decides it. */
export class Parts {
  readonly #project: Project;
  readonly #tool: ProjectTool;
  readonly #others: readonly Node[];
  readonly #self: ObjectValue | undefined;
  /** Where each field and parameter is written. A schema's first call is only a part of it. */
  readonly #members = once(() =>
    Object.entries(this.#tool.source.fields)
      .map(([path, span]) => ({ path, node: nodeAt(this.#project, span) }))
      .filter(({ node }) => !Node.isCallExpression(node)),
  );

  /** `others` are the members that are compared by themselves, though they are no field of a contract. */
  constructor(
    project: Project,
    tool: ProjectTool,
    holders: readonly ObjectValue[],
    others: readonly Node[],
  ) {
    this.#others = others;
    this.#project = project;
    this.#tool = tool;
    this.#self = holders.find(({ node }) => Node.isClassDeclaration(node));
  }

  /** `given` is the code of a part that is no field. */
  hashOf(path: FieldPath, given: readonly Node[] = []): string {
    const around = this.#members()
      .filter((each) => `${path}.`.startsWith(`${each.path}.`))
      .sort((a, b) => b.path.length - a.path.length);
    const skipped = this.#skipped(path);
    for (const { node } of around) skipped.delete(node);
    const hash = new CodeHash(
      this.#project,
      (node) => skipped.has(node),
      this.#self,
    );
    const links = (this.#tool.source.calls?.[path] ?? [])
      .map((span) => nodeAt(this.#project, span))
      .filter(isInvocation);
    const texts = [
      ...given.map((node) => hash.of(node)),
      ...links.map(
        (link) =>
          `${lastName(link.getExpression())}(${hash.all(link.getArguments())})`,
      ),
    ];
    // A helper depends on its caller, and a whole parameter on the schema that may leave it out.
    const isWhole = around[0]?.path === path;
    for (const { node } of around)
      if (texts.length === 0 || hash.isOpen || isWhole)
        texts.push(hash.whole(node));
    if (texts.length === 0 || hash.isOpen) texts.push(this.#ofDefinition(hash));
    return texts.join();
  }

  /** The handler, the parts that are compared by themselves, and the lists that hold other tools. */
  #skipped(path: FieldPath): Set<unknown> {
    return new Set([
      ...this.#others,
      ...this.#members().map(({ node }) => node),
      ...readingsOf(this.#tool).flatMap(({ fields: { values } }) => [
        values.handler?.value.kind === "function" && values.handler.value.node,
        values.handler?.node,
        ...(["name", "description"] as const).map(
          (field) => field !== path && textIn(values[field]?.value)?.origins[0],
        ),
      ]),
      ...codeOf(this.#project, this.#tool).flatMap((node) =>
        node
          .getAncestors()
          .map((each) => Node.isForOfStatement(each) && each.getExpression()),
      ),
    ]);
  }

  #ofDefinition(hash: CodeHash): string {
    const calls = readingsOf(this.#tool).flatMap((each) => each.calls);
    const [definition] = codeOf(this.#project, this.#tool);
    return codeOf(this.#project, this.#tool)
      .map((node) =>
        node !== definition && calls.includes(node) && isInvocation(node)
          ? hash.argumentsOf(node)
          : withoutBehaviour(this.#project, hash, node),
      )
      .filter(Boolean)
      .join();
  }
}
