import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  isFunction,
  keyOf,
  lastName,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { type Layer, layersOf } from "./layers.js";
import type { ListSite, Site, StatementSite } from "./site.js";
import type { WrappedEntry } from "./wrapping.js";

/** A slot's guarded entries, each with its middleware, context and shared options as layers. */
export function optionsAt(
  project: Project,
  { place, siblings, framework }: Site,
  { wrapper, kind }: ListSite | StatementSite,
): WrappedEntry[] {
  const isDispatch = place.kind === "dispatch";
  // A low-level server's listing only describes the tool.
  if (isDispatch && kind === "list") return [];
  const entries = isDispatch ? [place.handler] : siblings.map(valueOf);
  const callsIn = (entry: Node): CallExpression[] =>
    callsWithin(project, entry).filter(
      (call) => lastName(call.getExpression()) === (wrapper ?? "with"),
    );
  const read = (tool: Node, options: Node | undefined): WrappedEntry => ({
    core: layersOf(project, tool)?.core,
    key: undefined,
    layers: options ? layersIn(project, options, tool) : [],
  });
  if (wrapper === undefined)
    return entries.map((entry) =>
      read(entry, callsIn(entry)[0]?.getArguments()[0]),
    );
  const toolAt = framework.finder === "server" && !isDispatch ? 1 : 0;
  return [...new Set(entries.flatMap(callsIn))].flatMap((call) => {
    const given = call.getArguments();
    const tool = given[toolAt];
    return tool ? read(tool, given[isDispatch ? 2 : toolAt + 1]) : [];
  });
}

/** The calls in an entry, in the constant that it names, or in the function that it calls. */
function callsWithin(project: Project, entry: Node): CallExpression[] {
  const { trace } = sourcesOf(project);
  const value = trace.value(entry);
  const call = value.asKind(SyntaxKind.CallExpression);
  const callee = call && trace.value(call.getExpression());
  return [
    ...(call ? [call] : []),
    ...[value, ...(isFunction(callee) ? [callee] : [])].flatMap((each) =>
      descendantsOf(each, SyntaxKind.CallExpression),
    ),
  ];
}

function layersIn(project: Project, options: Node, subject: Node): Layer[] {
  const object = unwrap(options);
  const members = Node.isObjectLiteralExpression(object)
    ? object.getProperties()
    : [options];
  return members.flatMap((member): Layer[] => {
    const value = valueOf(member);
    if (member === options || Node.isSpreadAssignment(member))
      return maySet(project, value, /^(use|context)$/)
        ? [{ call: value, subject, side: "shared" }]
        : [];
    if (keyOf(member) === "context") return contextLayers(value, subject);
    if (keyOf(member) !== "use") return [];
    const list = unwrap(value).asKind(SyntaxKind.ArrayLiteralExpression);
    return (list?.getElements() ?? [value]).map((each) => ({
      call: valueOf(each),
      subject,
      side: !list || Node.isSpreadElement(each) ? "use-all" : "use",
    }));
  });
}

/** A context that is written out is split, since tools differ in the fields that they take. */
function contextLayers(value: Node, subject: Node): Layer[] {
  const inner = unwrap(value);
  const object = unwrap(Node.isArrowFunction(inner) ? inner.getBody() : inner);
  if (!Node.isObjectLiteralExpression(object))
    return [{ call: value, subject, side: "context" }];
  return [
    { call: value, subject: object, side: "context" },
    ...object
      .getProperties()
      .map((call): Layer => ({ call, subject, side: "field", owner: value })),
  ];
}

/** Whether an object has such a key, or source does not show that it lacks one. */
export function maySet(project: Project, node: Node, keys: RegExp): boolean {
  const value = sourcesOf(project).trace.value(node);
  if (!Node.isObjectLiteralExpression(value))
    return value.getText() !== "undefined";
  return value
    .getProperties()
    .some(
      (member) =>
        Node.isSpreadAssignment(member) || keys.test(keyOf(member) ?? ""),
    );
}
