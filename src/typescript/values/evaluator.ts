import {
  type CallExpression,
  type ClassDeclaration,
  type NewExpression,
  Node,
  type ObjectLiteralExpression,
  type SourceFile,
  SyntaxKind,
} from "ts-morph";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { loadedBy, ownExportsOf } from "../modules/exports.js";
import { namesRuntime } from "../modules/resolve.js";
import { sourcesOf } from "../modules/sources.js";
import type { External, Tracer } from "../modules/trace.js";
import {
  computedKeyOf,
  type FunctionNode,
  isFunction,
  isSpread,
  isTypeDeclaration,
  keyOf,
  lastName,
  returnsOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, type Imported, importedBy } from "../syntax/scope.js";
import { isZod, zodMember } from "../zod/chain.js";
import { builtInCall, builtInMethod } from "./built-ins.js";
import { instanceOfClass, selfAt, staticsOf } from "./classes.js";
import { operation } from "./operations.js";
import { runsOf } from "./runs.js";
import {
  type ArrayValue,
  arrayValue,
  type Call,
  choiceOf,
  constantOf,
  GLOBAL_MODULE,
  isNullish,
  itemsOf,
  type Lazy,
  lazy,
  literalValue,
  mapOptions,
  type Member,
  membersOfValue,
  merged,
  type ObjectValue,
  objectWith,
  RUNTIME_MODULE,
  type Scope,
  scopeAround,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "./value.js";
import { destructured, variableValue, withDefault } from "./variables.js";

// Code can loop and recurse without end. Past these limits its values are unknown.
const MAX_NESTING = 250;
const MAX_CALL_DEPTH = 12;
const STEPS_PER_READING = 30_000;
// A condition that takes longer to decide hangs on the app's state, not on its constants.
const STEPS_PER_CONDITION = 400;
const ABANDONED = new Error("A condition took too many steps.");

// A repo's own converter is too intricate to follow, and its argument says as much.
const CONVERTS_SCHEMA = /json_?schema|^(zod|to)\w*(schema|parameters)$/i;

/** With `followsCalls` false, what the project's own functions and getters return is unknown. */
export function evaluatorOf(
  project: Project,
  { followsCalls = true } = {},
): Evaluator {
  return sourcesOf(project).untilChanged(
    `evaluator ${followsCalls}`,
    () => new Evaluator(project, followsCalls),
  );
}

/**
 * Works out values from syntax alone: constants, imports, spreads, text, and
 * calls of the project's own functions. None of the project's code is run.
 */
export class Evaluator {
  readonly root: Scope = {
    node: undefined,
    parent: undefined,
    variables: new Map(),
  };
  readonly trace: Tracer;
  /** The steps that all finished readings took. */
  spent = 0;
  readonly project: Project;
  readonly #modules = new Map<SourceFile, ObjectValue>();
  readonly #instances = new Map<Node, ObjectValue>();
  readonly #declarations = new Map<Node, Node | null>();
  readonly #followsCalls: boolean;
  #nesting = 0;
  #callDepth = 0;
  #steps = STEPS_PER_READING;
  /** While a condition is being decided, the count of steps at which it is abandoned. */
  #floor: number | undefined;

  constructor(project: Project, followsCalls: boolean) {
    this.#followsCalls = followsCalls;
    this.project = project;
    this.trace = sourcesOf(project).wideTrace;
  }

  /** Starts on another subject, so that a costly one does not starve the rest. */
  refill(): void {
    // What was worked out with no steps left is unknown only for that reason.
    if (this.#steps < 0) {
      for (const known of [this.root.variables, this.#modules, this.#instances])
        known.clear();
    }
    this.spent += STEPS_PER_READING - Math.max(this.#steps, 0);
    this.#steps = STEPS_PER_READING;
  }

  evaluate(node: Node | undefined, scope = this.root): Value {
    if (!node) return UNDEFINED;
    if (this.#floor !== undefined && this.#steps < this.#floor) throw ABANDONED;
    if (this.#nesting > MAX_NESTING || this.#steps-- < 0) return UNKNOWN;
    this.#nesting += 1;
    const value = this.#evaluate(unwrap(node), scope);
    this.#nesting -= 1;
    return value;
  }

  /** The value of what a branch tests. */
  condition(node: Node | undefined, scope: Scope): Value {
    return this.briefly(() => this.evaluate(node, scope));
  }

  /** The result of work that is abandoned, and unknown, if it takes more than these steps. */
  briefly(work: Lazy, steps = STEPS_PER_CONDITION): Value {
    if (this.#floor !== undefined) return work();
    const before = [this.#nesting, this.#callDepth] as const;
    this.#floor = this.#steps - steps;
    try {
      return work();
    } catch (error) {
      if (error !== ABANDONED) throw error;
      [this.#nesting, this.#callDepth] = before;
      return UNKNOWN;
    } finally {
      this.#floor = undefined;
    }
  }

  later(node: Node | undefined, scope: Scope): Lazy {
    return lazy(() => this.evaluate(node, scope));
  }

  #evaluate(node: Node, scope: Scope): Value {
    if (Node.isIdentifier(node)) return this.#named(node, scope);
    if (Node.isPropertyAccessExpression(node))
      return this.member(
        this.evaluate(node.getExpression(), scope),
        node.getName(),
      );
    if (Node.isCallExpression(node) || Node.isNewExpression(node))
      return this.#invocation(node, scope);
    if (Node.isObjectLiteralExpression(node)) return this.#object(node, scope);
    if (Node.isArrayLiteralExpression(node))
      return this.#array(node.getElements(), scope);
    if (Node.isElementAccessExpression(node)) {
      const key = constantOf(
        this.evaluate(node.getArgumentExpression(), scope),
      );
      return key === undefined
        ? UNKNOWN
        : this.member(this.evaluate(node.getExpression(), scope), String(key));
    }
    if (isFunction(node)) return { kind: "function", node, scope };
    if (Node.isClassDeclaration(node) || Node.isClassExpression(node))
      return { kind: "class", node, scope };
    if (Node.isThisExpression(node)) return selfAt(this, node, scope);
    return operation(this, node, scope);
  }

  #named(name: Node, scope: Scope): Value {
    const declaration = remembered(
      this.#declarations,
      name,
      () => declarationOf(name) ?? null,
    );
    if (declaration) return this.declared(declaration, scope);
    const text = name.getText();
    return text === "undefined"
      ? UNDEFINED
      : { kind: "opaque", module: GLOBAL_MODULE, steps: [text] };
  }

  /** The value of a declaration, as code in `scope` sees it. */
  declared(declaration: Node, scope = this.root): Value {
    const home = scopeAround(declaration, scope);
    return remembered(home.variables, declaration, () =>
      lazy(() => this.#declared(declaration, home)),
    )();
  }

  #declared(declaration: Node, scope: Scope): Value {
    const imported = importedBy(declaration);
    if (imported) return this.#imported(imported);
    if (Node.isVariableDeclaration(declaration))
      return variableValue(this, declaration, scope);
    if (Node.isBindingElement(declaration))
      return destructured(this, declaration, scope);
    if (Node.isParameterDeclaration(declaration)) {
      const given: Value = { kind: "opaque", steps: [], isParameter: true };
      return declaration.hasInitializer()
        ? choiceOf([given, this.evaluate(declaration.getInitializer(), scope)])
        : given;
    }
    if (Node.isExportAssignment(declaration))
      return this.evaluate(declaration.getExpression(), scope);
    if (Node.isSourceFile(declaration)) return this.module(declaration);
    if (!Node.isEnumDeclaration(declaration))
      return this.evaluate(declaration, scope);
    const members = declaration.getMembers().map((node): [string, Member] => [
      keyOf(node) ?? "",
      {
        node,
        get: node.hasInitializer()
          ? this.later(node.getInitializer(), scope)
          : () => UNKNOWN,
      },
    ]);
    return { kind: "object", members: new Map(members), isPartial: false };
  }

  #imported(imported: Imported): Value {
    if (namesRuntime(this.project, imported.specifier))
      return { kind: "opaque", module: RUNTIME_MODULE, steps: [] };
    const file = this.trace.imported({ ...imported, name: "*" });
    if (!(file instanceof Node) || !Node.isSourceFile(file))
      return this.#origin(this.trace.imported(imported));
    const module = this.module(file);
    if (imported.name === "*") return module;
    // A default import of CommonJS or JSON is the whole of what `require` gives.
    const owner = this.#required(file);
    return imported.name === "default" && owner !== module
      ? owner
      : this.member(owner, imported.name);
  }

  #origin(origin: Node | External | undefined): Value {
    if (origin instanceof Node) {
      const isRuntime = this.project.files.isRuntime(pathOf(origin));
      return isRuntime
        ? { kind: "opaque", module: RUNTIME_MODULE, steps: [] }
        : this.declared(origin);
    }
    if (!origin) return UNKNOWN;
    if (namesRuntime(this.project, origin.specifier))
      return { kind: "opaque", module: RUNTIME_MODULE, steps: [] };
    return {
      kind: "opaque",
      module: origin.specifier,
      steps: origin.name === "*" ? [] : [origin.name],
    };
  }

  /** A module's exports, as `import * as` gives them. */
  module(file: SourceFile): ObjectValue {
    return remembered(this.#modules, file, () => {
      const { named, unopened } = this.trace.exportsOf(file);
      const members = [...named]
        .filter(
          ([, source]) =>
            !(source instanceof Node && isTypeDeclaration(source)),
        )
        .map(([name, source]): [string, Member] => [
          name,
          {
            node: source instanceof Node ? source : undefined,
            get: lazy(() => this.#origin(this.trace.exported(file, name))),
          },
        ]);
      return {
        kind: "object",
        members: new Map(members),
        isPartial: unopened.length > 0,
        node: file,
      };
    });
  }

  #required(file: SourceFile): Value {
    if (pathOf(file).endsWith(".json"))
      return this.evaluate(
        file
          .getStatements()[0]
          ?.asKind(SyntaxKind.ExpressionStatement)
          ?.getExpression(),
      );
    const module = this.module(file);
    return (
      (ownExportsOf(file).isCommonJs && module.members.get("default")?.get()) ||
      module
    );
  }

  member(owner: Value, key: string): Value {
    switch (owner.kind) {
      case "choice":
        return mapOptions(owner, (option) => this.member(option, key));
      case "object": {
        const own = owner.members.get(key)?.get();
        if (own) return own;
        if (Node.isSourceFile(owner.node) && owner.isPartial)
          return this.#origin(this.trace.exported(owner.node, key));
        return owner.base
          ? this.member(owner.base, key)
          : owner.isPartial || owner.isMap
            ? UNKNOWN
            : UNDEFINED;
      }
      case "array": {
        const isExact =
          !owner.isPartial &&
          owner.items.every(({ kind }) => kind !== "choice");
        if (isExact && key === "length")
          return literalValue(owner.items.length);
        return /^\d+$/.test(key) && !owner.isPartial
          ? (owner.items[Number(key)] ?? UNDEFINED)
          : UNKNOWN;
      }
      case "class":
        return this.member(staticsOf(this, owner), key);
      case "opaque":
        return (
          zodMember(owner, key) ?? { ...owner, steps: [...owner.steps, key] }
        );
      default:
        return isNullish(owner) ? UNDEFINED : UNKNOWN;
    }
  }

  #array(elements: readonly Node[], scope: Scope): ArrayValue {
    const parts = elements.map((each) => {
      const value = this.evaluate(valueOf(each), scope);
      return isSpread(each) ? itemsOf(value) : arrayValue([value]);
    });
    return arrayValue(
      parts.flatMap(({ items }) => items),
      parts.some(({ isPartial }) => isPartial),
    );
  }

  #object(node: ObjectLiteralExpression, scope: Scope): ObjectValue {
    const layers = node.getProperties().map((member) => {
      if (isSpread(member))
        return membersOfValue(this.evaluate(valueOf(member), scope));
      const key = keyOf(member);
      const get = Node.isGetAccessorDeclaration(member)
        ? lazy(() =>
            this.returned(member, {
              node: member,
              parent: scope,
              variables: new Map(),
              self: () => object,
            }),
          )
        : this.later(valueOf(member), scope);
      const name =
        key === undefined
          ? this.evaluate(
              computedKeyOf(member) ?? member.getFirstChild(),
              scope,
            )
          : literalValue(key);
      return objectWith(name, { node: member, get });
    });
    const object = merged(layers, node);
    return object;
  }

  argumentsOf(call: CallExpression | NewExpression, scope: Scope): Lazy[] {
    const given = call.getArguments();
    if (!given.some(isSpread))
      return given.map((each) => this.later(each, scope));
    const { items, isPartial } = this.#array(given, scope);
    return [...items, ...(isPartial ? [UNKNOWN, UNKNOWN, UNKNOWN] : [])].map(
      (item) => () => item,
    );
  }

  #invocation(node: CallExpression | NewExpression, scope: Scope): Value {
    const loaded = loadedBy(node);
    if (loaded)
      return this.#loaded(node, constantOf(this.evaluate(loaded, scope)));
    const call = { node, args: this.argumentsOf(node, scope) };
    const callee = unwrap(node.getExpression());
    const name = lastName(callee) ?? "";
    const first = CONVERTS_SCHEMA.test(name) ? call.args[0]?.() : undefined;
    if (first && isZod(first)) return first;
    if (!Node.isPropertyAccessExpression(callee))
      return this.call(this.evaluate(callee, scope), call);
    return mapOptions(
      this.evaluate(callee.getExpression(), scope),
      (owner) =>
        builtInMethod(this, owner, name, call) ??
        this.call(this.member(owner, name), call, () => owner),
    );
  }

  #loaded(call: Node, specifier: unknown): Value {
    if (typeof specifier !== "string") return UNKNOWN;
    const imported = { file: call.getSourceFile(), specifier, name: "*" };
    const value = this.#imported(imported);
    const isRequired =
      value.kind === "object" && call.getText().startsWith("require");
    return isRequired && Node.isSourceFile(value.node)
      ? this.#required(value.node)
      : value;
  }

  call(callee: Value, call: Call, self?: Lazy): Value {
    return mapOptions(callee, (option) => {
      if (option.kind === "opaque")
        return (
          builtInCall(option, call) ?? {
            ...option,
            steps: [...option.steps, call],
          }
        );
      if (option.kind === "class")
        return this.#deeper(() => instanceOfClass(this, option, call.args));
      if (option.kind !== "function")
        return isNullish(option) ? UNDEFINED : UNKNOWN;
      return this.#deeper(() =>
        this.returned(
          option.node,
          this.enter(option.node, option.scope, call.args, self),
        ),
      );
    });
  }

  #deeper(work: Lazy): Value {
    if (this.#callDepth >= MAX_CALL_DEPTH) return UNKNOWN;
    this.#callDepth += 1;
    const value = work();
    this.#callDepth -= 1;
    return value;
  }

  /** An instance of a class, made with arguments that are not known. */
  anyInstance(node: ClassDeclaration): ObjectValue {
    return remembered(this.#instances, node, () =>
      instanceOfClass(
        this,
        { kind: "class", node, scope: this.root },
        undefined,
      ),
    );
  }

  /** The scope of one call of a function. */
  enter(
    node: FunctionNode,
    parent: Scope,
    args: readonly Lazy[],
    self?: Lazy,
  ): Scope {
    const scope: Scope = {
      node,
      parent,
      variables: new Map(),
      self: Node.isArrowFunction(node) ? undefined : self,
    };
    for (const [index, parameter] of node.getParameters().entries()) {
      const given = (): Value =>
        parameter.isRestParameter()
          ? arrayValue(args.slice(index).map((each) => each()))
          : withDefault(
              args[index]?.() ?? UNDEFINED,
              parameter.hasInitializer() &&
                this.later(parameter.getInitializer(), scope),
            );
      scope.variables.set(parameter, lazy(given));
    }
    return scope;
  }

  /** What a function's body gives, on each way through it that can be taken. */
  returned(fn: Node & { getBody(): Node | undefined }, scope: Scope): Value {
    const body = fn.getBody();
    if (!body || !this.#followsCalls) return UNKNOWN;
    if (!Node.isBlock(body)) return this.evaluate(body, scope);
    const values: Value[] = [];
    for (const result of returnsOf(fn)) {
      const runs = runsOf(this, result, body, scope);
      values.push(...runs.map((run) => this.evaluate(result, run.scope)));
      if (runs.some(({ conditions }) => conditions.length === 0)) break;
    }
    return choiceOf(values);
  }
}
