import { Node, SyntaxKind } from "ts-morph";
import {
  ADAPTER_FUNCTIONS,
  frameworkOfModule,
} from "../../frameworks/index.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  lastName,
  returnsOf,
} from "../syntax/nodes.js";

/** A call around a tool, such as `withScope(tool, "orders")`, or a part of its entry's options. */
export interface Layer {
  call: Node;
  /** The argument that is the tool. */
  subject: Node;
  /** `inner` takes our tool, and `outer` the framework's, which our adapter gives. The rest are options. */
  side: "inner" | "outer" | "shared" | "use" | "use-all" | "context" | "field";
  /** The code that is copied with it, and whose names it may read. */
  owner?: Node;
}

export interface Layered {
  /** The call that makes the tool. */
  core: Node;
  /** The call of the repo's own function that gives that, if one does. */
  maker?: Node;
  /** The innermost first. */
  layers: Layer[];
  /** Whether the whole is still our tool, and not yet the framework's. */
  isBare: boolean;
}

const MAX_DEPTH = 12;

/** Takes an entry apart, call by call. Nothing where source shows no tool in it. */
export function layersOf(
  project: Project,
  entry: Node,
  depth = 0,
): Layered | undefined {
  const { trace } = sourcesOf(project);
  const value = trace.value(entry);
  if (!isInvocation(value) || depth > MAX_DEPTH) return undefined;
  const within = (node: Node): Layered | undefined =>
    layersOf(project, node, depth + 1);
  const callee = value.getExpression();
  const name = lastName(callee) ?? "";
  if (Node.isPropertyAccessExpression(callee) && name === "with")
    return within(callee.getExpression());
  const isOurs = name === "defineTool";
  if (isOurs || makesNativeTool(project, callee))
    return { core: value, layers: [], isBare: isOurs };
  if (!Node.isCallExpression(value)) return undefined;

  const [held, ...others] = value.getArguments().flatMap((subject) => {
    const inner = within(subject);
    return inner ? [{ subject, inner }] : [];
  });
  if (others.length > 0) return undefined;
  if (held) {
    const { subject, inner } = held;
    if (ADAPTER_FUNCTIONS.includes(name)) return { ...inner, isBare: false };
    const side = inner.isBare ? "inner" : "outer";
    return {
      ...inner,
      layers: [...inner.layers, { call: value, subject, side }],
    };
  }

  // A function that registers one tool, or makes one, stands for it.
  const target = trace.value(callee);
  if (!isFunction(target)) return undefined;
  const adapted = descendantsOf(target, SyntaxKind.CallExpression).filter(
    (each) => ADAPTER_FUNCTIONS.includes(lastName(each.getExpression()) ?? ""),
  );
  const [only, ...more] =
    [returnsOf(target), adapted].find((each) => each.length > 0) ?? [];
  const made = only && more.length === 0 ? within(only) : undefined;
  return made && { ...made, maker: value };
}

function makesNativeTool(project: Project, callee: Node): boolean {
  const { trace } = sourcesOf(project);
  const external = trace.isOpaque(callee) ? undefined : trace.external(callee);
  const framework = frameworkOfModule(external?.specifier);
  if (!external || !framework) return false;
  return (
    external.name in (framework.readyMade ?? {}) ||
    framework.definitions.some(({ exports }) =>
      exports?.includes(external.name),
    )
  );
}
