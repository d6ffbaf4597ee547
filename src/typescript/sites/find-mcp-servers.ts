import {
  type CallExpression,
  type NewExpression,
  Node,
  type SourceFile,
  SyntaxKind,
} from "ts-morph";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import {
  declaredName,
  descendantsOf,
  type FunctionNode,
  isFunction,
  lastName,
  returnsOf,
  rootOf,
  unwrap,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";

/** A call that puts one tool or more on a server. */
export interface Registration {
  call: CallExpression;
  /** Set when the call hands the server to a function that registers. */
  callee?: ServerScope;
}

/** One function's (or file's) registrations on one server. */
export interface ServerScope {
  node: FunctionNode | SourceFile;
  /** What the server is called there. */
  server: string;
  declaration: Node | undefined;
  /** The module that makes the server, where the project's code does not. */
  host: string | undefined;
  registrations: Registration[];
}

const SDK = /^@modelcontextprotocol\/(sdk|server)(\/|$)/;

/** Traces `McpServer` objects from the SDK's import to where tools are added. */
export class ServerTrace {
  readonly scopes: ServerScope[] = [];
  /** Each `new McpServer(…)`. */
  readonly constructions: NewExpression[] = [];
  /** What the servers that get tools are made by. */
  readonly served = new Set<Node>();
  /** Calls that look like registrations, on something that could not be traced. */
  readonly untraced: Node[] = [];
  /** The SDK module that the code imports. */
  importedAs: string | undefined;
  readonly #project: Project;
  readonly #passedOn = new Set<Node>();

  constructor(project: Project) {
    this.#project = project;
    for (const file of sourcesOf(project).matching(
      /McpServer|createMcpHandler|registerMcpTool|\.(registerTool|tool)\(/,
    )) {
      this.constructions.push(
        ...descendantsOf(file, SyntaxKind.NewExpression).filter((each) =>
          this.#isServerClass(each.getExpression()),
        ),
      );
      for (const call of descendantsOf(file, SyntaxKind.CallExpression))
        this.#visit(call);
    }
  }

  #isServerClass(name: Node): boolean {
    const external = sourcesOf(this.#project).trace.external(name);
    const isServer =
      external?.name === "McpServer" && SDK.test(external.specifier);
    if (isServer) this.importedAs ??= external.specifier;
    return isServer;
  }

  #isServer(node: Node, hops = 0): boolean {
    const { trace } = sourcesOf(this.#project);
    const declaration = trace.declaration(node);
    if (declaration && this.#passedOn.has(declaration)) return true;
    const type = Node.isTyped(declaration)
      ? declaration.getTypeNode()
      : undefined;
    if (
      descendantsOf(type, SyntaxKind.Identifier).some((name) =>
        this.#isServerClass(name),
      )
    ) {
      return !Node.isFunctionTypeNode(type) && !Node.isTypeLiteral(type);
    }
    if (Node.isParameterDeclaration(declaration))
      return this.#hostOf(declaration) !== undefined;
    const value = trace.value(node);
    if (Node.isNewExpression(value))
      return this.#isServerClass(value.getExpression());
    const factory =
      Node.isCallExpression(value) && hops < 3
        ? trace.value(value.getExpression())
        : undefined;
    return (
      isFunction(factory) &&
      returnsOf(factory).some((each) => this.#isServer(each, hops + 1))
    );
  }

  /** The module whose `createMcpHandler` fills this parameter. */
  #hostOf(declaration: Node | undefined): string | undefined {
    const handler = declaration
      ?.asKind(SyntaxKind.Parameter)
      ?.getParent()
      .getParentIfKind(SyntaxKind.CallExpression);
    const external =
      handler &&
      sourcesOf(this.#project).trace.external(handler.getExpression());
    return external?.name === "createMcpHandler"
      ? external.specifier
      : undefined;
  }

  #visit(call: CallExpression): void {
    const callee = unwrap(call.getExpression());
    if (
      Node.isPropertyAccessExpression(callee) &&
      /^(registerTool|tool)$/.test(callee.getName())
    ) {
      if (this.#isServer(callee.getExpression()))
        this.#record(callee.getExpression(), { call });
      else if (call.getArguments().length > 1) this.untraced.push(call);
      return;
    }
    const [first] = call.getArguments();
    if (first && lastName(callee) === "registerMcpTool") {
      this.#record(first, { call });
      return;
    }
    for (const [index, argument] of call.getArguments().entries()) {
      if (lastName(argument) === undefined || !this.#isServer(argument))
        continue;
      const target = sourcesOf(this.#project).trace.value(callee);
      if (isFunction(target)) {
        const inner = this.#follow(target, index);
        if (inner) this.#record(argument, { call, callee: inner });
      } else if (
        /^(register|add).*tools?$|^register$/i.test(lastName(callee) ?? "")
      ) {
        this.#record(argument, { call });
      }
    }
  }

  /** The scope of a function that is handed the server, if it registers tools. */
  #follow(target: FunctionNode, index: number): ServerScope | undefined {
    const parameter = target.getParameters()[index];
    if (parameter && !this.#passedOn.has(parameter)) {
      this.#passedOn.add(parameter);
      for (const call of descendantsOf(target, SyntaxKind.CallExpression))
        this.#visit(call);
    }
    return this.scopes.find(
      ({ node, declaration }) => node === target && declaration === parameter,
    );
  }

  #record(server: Node, registration: Registration): void {
    const { trace } = sourcesOf(this.#project);
    const value = trace.value(server);
    const factory = Node.isCallExpression(value)
      ? trace.value(value.getExpression())
      : undefined;
    for (const made of isFunction(factory) ? returnsOf(factory) : [value])
      this.served.add(trace.value(made));
    const name = unwrap(server).getText();
    const root = rootOf(server);
    const declaration = Node.isIdentifier(root)
      ? declarationOf(root)
      : undefined;
    // A callback belongs to the function around it, unless the server is its own.
    const node =
      registration.call
        .getAncestors()
        .filter(isFunction)
        .find(
          (each) =>
            declaredName(each) !== undefined ||
            declaration?.getAncestors().includes(each),
        ) ?? server.getSourceFile();
    let scope = this.scopes.find(
      (each) =>
        each.node === node &&
        each.server === name &&
        each.declaration === declaration,
    );
    if (!scope) {
      const host = this.#hostOf(declaration);
      scope = { node, server: name, declaration, host, registrations: [] };
      this.scopes.push(scope);
    }
    if (!scope.registrations.some(({ call }) => call === registration.call))
      scope.registrations.push(registration);
  }
}
