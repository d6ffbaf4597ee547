import { type CallExpression, Node } from "ts-morph";
import type { ProjectTool } from "../../model/contract.js";
import type { Guard } from "../../model/effects.js";
import type { Project } from "../../project/project.js";
import { once, remembered } from "../../util/collections.js";
import { holderAtTop } from "../definitions/contract.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import { isGuardName, partsOfBranch } from "../syntax/guards.js";
import {
  holderOf,
  isFunction,
  isInvocation,
  lastName,
  unwrap,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import { staticsOf } from "../values/classes.js";
import { truthOf, type Value } from "../values/value.js";
import { Checks, exitsIn, speaksOfAccess } from "./checks.js";
import { definitionOf, type Handlers } from "./handlers.js";
import { INCIDENTAL } from "./known.js";
import { meaningOf } from "./meaning.js";
import { spoken } from "./names.js";

const FIELDS: [Guard["kind"], RegExp][] = [
  ["approval", /^(needs|requires?)(Approval|Confirmation)$/],
  ["permission", /^(checkPermissions|canAccess|(required)?[pP]ermissions?)$/],
  ["scope", /^(required)?([sS]cope|[rR]ole)s?$/],
];
const MAX_WRAPPERS = 10;

/** Finds what can refuse a call of each of a project's tools. */
export class Guards {
  readonly #project: Project;
  readonly #evaluator: Evaluator;
  readonly #handlers: Handlers;
  readonly #checks: Checks;
  readonly #found = new Map<ProjectTool, ReturnType<Checks["of"]>>();

  constructor(project: Project, handlers: Handlers) {
    this.#project = project;
    this.#evaluator = evaluatorOf(project);
    this.#handlers = handlers;
    this.#checks = new Checks(this.#evaluator);
  }

  of(tool: ProjectTool): Guard[] {
    const evaluator = this.#evaluator;
    const checks = this.#checksOf(tool).checks.map(
      ({ name, node, scope, isDirect }) =>
        guardAt(
          evaluator,
          node,
          "check",
          name.replace(/\s+/g, " "),
          () => meaningOf(evaluator, [node], scope()),
          isDirect,
        ),
    );
    return [...this.#fields(tool), ...this.#wrappers(tool), ...checks];
  }

  /** The conditions, as they are written, that fail a call and are not known to be guards. */
  otherChecksOf(tool: ProjectTool): string[] {
    return this.#checksOf(tool).others.map((node) =>
      node.getText().replace(/\s+/g, " "),
    );
  }

  #checksOf(tool: ProjectTool): ReturnType<Checks["of"]> {
    return remembered(this.#found, tool, () =>
      this.#checks.of(this.#handlers.withOuter(tool)),
    );
  }

  /** The conditions on access under which a tool is defined or handed on, as they are written. */
  gatesOf(tool: ProjectTool): string[] {
    return this.#places(tool).flatMap((place) =>
      [place, ...place.getAncestors()].flatMap((node) => {
        const [test] = partsOfBranch(node.getParent());
        return test && test !== node && speaksOfAccess(test.getText())
          ? test.getText().replace(/\s+/g, " ")
          : [];
      }),
    );
  }

  /** A tool's definition, and the code that refers to it. */
  #places(tool: ProjectTool): Node[] {
    const definition = definitionOf(this.#project, tool);
    const declaration = holderAtTop(definition);
    const uses = declaration ? referencesOf(this.#project).to(declaration) : [];
    const calls =
      tool.form === "repo"
        ? mergedOf(tool).readings.flatMap(({ calls }) => calls)
        : [];
    return [definition, ...calls, ...uses.map(({ node }) => node)];
  }

  #fields(tool: ProjectTool): Guard[] {
    const evaluator = this.#evaluator;
    evaluator.refill();
    const members = holdersOf(evaluator, tool).flatMap((each) =>
      each.kind === "object" ? [...each.members] : [],
    );
    return [...new Map(members.toReversed())].flatMap(([key, member]) => {
      const [kind] = FIELDS.find(([, pattern]) => pattern.test(key)) ?? [];
      if (!kind || !member.node) return [];
      const value = member.get();
      const isOff = truthOf(value) === false;
      const code = heldBy(member.node) ?? member.node;
      return isOff
        ? []
        : guardAt(
            evaluator,
            member.node,
            kind,
            key,
            () =>
              `${key} ${meaningOf(evaluator, [value.kind === "opaque" ? code : value])}`,
          );
    });
  }

  /** The calls around a handler or a whole tool that, by their name or their code, can refuse it. */
  #wrappers(tool: ProjectTool): Guard[] {
    const project = this.#project;
    const wrapped = new Map<CallExpression, Node>();
    for (let node of this.#handlers.writtenOf(tool))
      for (let count = 0; count < MAX_WRAPPERS; count++) {
        const call = valueBehind(project, node);
        const inner =
          Node.isCallExpression(call) &&
          call.getArguments().findLast((arg) => {
            const held = valueBehind(project, arg);
            return isFunction(held) || Node.isCallExpression(held);
          });
        if (!inner) break;
        wrapped.set(call, inner);
        node = inner;
      }
    for (let node of this.#places(tool))
      for (
        let call = holderOf(node);
        Node.isCallExpression(call) && unwrap(call.getExpression()) !== node;
        [node, call] = [call, holderOf(call)]
      )
        // A call that stands alone registers the tool; it does not wrap it.
        if (!Node.isExpressionStatement(holderOf(call)))
          wrapped.set(call, node);

    return [...wrapped].flatMap(([call, inner]) => {
      const callee = call.getExpression();
      // `requireScope("admin")(handler)` goes by the first name.
      const maker = Node.isCallExpression(callee)
        ? callee.getExpression()
        : callee;
      const name = lastName(maker) ?? "";
      const code = valueBehind(project, maker);
      const canRefuse =
        isGuardName(name) ||
        speaksOfAccess(name) ||
        (isFunction(code) &&
          !INCIDENTAL.test(spoken(name)) &&
          exitsIn(code).some(
            (exit) => exit.getFirstAncestor(isFunction) !== code,
          ));
      const settings = call
        .getArguments()
        .filter((arg) => unwrap(arg) !== unwrap(inner));
      return canRefuse
        ? guardAt(this.#evaluator, callee, "wrapper", name, () =>
            meaningOf(this.#evaluator, [callee, ...settings]),
          )
        : [];
    });
  }
}

/** The objects that hold a tool's fields. */
function holdersOf(evaluator: Evaluator, tool: ProjectTool): Value[] {
  if (tool.form === "guarded") {
    const definition = definitionOf(evaluator.project, tool);
    return isInvocation(definition)
      ? [evaluator.evaluate(definition.getArguments()[0])]
      : [];
  }
  return mergedOf(tool)
    .readings.flatMap(({ fields }) => fields.holders ?? [])
    .flatMap((object) => {
      const made = object.members.get("constructor")?.get();
      return made?.kind === "class"
        ? [object, staticsOf(evaluator, made)]
        : object;
    });
}

/** Only `diff` reads a fingerprint, so it is worked out on first use. */
function guardAt(
  evaluator: Evaluator,
  node: Node,
  kind: Guard["kind"],
  name: string,
  meaning: () => string,
  isDirect = true,
): Guard {
  const fingerprint = once(() => {
    evaluator.refill();
    return meaning();
  });
  return {
    kind,
    name,
    span: spanOf(node),
    isDirect,
    get fingerprint() {
      return fingerprint();
    },
  };
}
