import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import { CASES } from "../../model/name.js";
import type { Project } from "../../project/project.js";
import { mostCommon } from "../../util/collections.js";
import { HOLES } from "../edit/entry.js";
import { sourcesOf } from "../modules/sources.js";
import { fingerprint } from "../syntax/fingerprint.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isSpread,
  isWithin,
  keyOf,
  lastName,
  returnsOf,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { parseSource } from "../syntax/parse.js";
import { declarationOf, referencesIn } from "../syntax/scope.js";
import { type Layer, layersOf } from "./layers.js";
import type { ListSite, Site, StatementSite } from "./site.js";

/** One entry's call of a wrapper, as a pattern for another tool. */
export interface Wrapper extends Layer {
  name: string;
  /** The same for each entry's call of it, whatever the other arguments. */
  id: string;
  /** The call's text, with `HOLES` for what is the tool's own. */
  pattern: string;
}

export interface WrappedEntry {
  /** The call that makes its tool, where source shows it. */
  core: Node | undefined;
  key: string | undefined;
  layers: Layer[];
}

/** A slot's entries, each with the calls that could be put around a tool of ours too. */
export function entriesAt(
  project: Project,
  { place, siblings }: Site,
  slot: ListSite | StatementSite,
): WrappedEntry[] {
  const entries =
    place.kind === "dispatch" && slot.kind === "run"
      ? returnsOf(place.handler)
      : siblings.filter((each) => !isSpread(each));
  return entries.flatMap((entry): WrappedEntry[] => {
    const found = layersOf(project, valueOf(entry));
    const fits = found?.isBare === (slot.wrapper === undefined);
    // A handler returns errors too.
    if (!found && !siblings.includes(entry)) return [];
    return [
      {
        core: found?.core,
        key: keyOf(entry),
        layers: fits ? found.layers : [],
      },
    ];
  });
}

/** `toolName` is that of the entry's tool, which a wrapper may be given too. */
export function wrappersOf(
  { layers }: WrappedEntry,
  toolName: string | undefined,
): Wrapper[] {
  const nameOf = ({ call }: Layer): string =>
    call.getText().replace(/\s*[(<:][^]*/, "");
  return layers.map((layer, at) => {
    const { call, subject, side } = layer;
    // An entry has one context, however it is written.
    const name = side === "context" ? side : nameOf(layer);
    const earlier = layers.slice(0, at).filter((each) => nameOf(each) === name);
    const identifiers = layers.map((each) => lastName(each.subject));
    const holeFor = (node: Node): string | undefined => {
      if (isWithin(node, subject) || node === call) return undefined;
      if (Node.isIdentifier(node))
        return identifiers.includes(node.getText())
          ? HOLES.identifier
          : undefined;
      return toolName &&
        CASES.snake(stringOf(node) ?? "") === CASES.snake(toolName)
        ? HOLES.name
        : undefined;
    };
    const holes = descendantsOf(call, [
      SyntaxKind.Identifier,
      SyntaxKind.StringLiteral,
    ])
      .map((node): [Node, string | undefined] => [node, holeFor(node)])
      .concat(isWithin(subject, call) ? [[subject, HOLES.tool]] : [])
      .sort(([a], [b]) => b.getStart() - a.getStart());
    let pattern = call.getText();
    for (const [node, hole] of holes)
      if (hole)
        pattern =
          pattern.slice(0, node.getStart() - call.getStart()) +
          hole +
          pattern.slice(node.getEnd() - call.getStart());
    return { ...layer, name, id: `${side} ${name} ${earlier.length}`, pattern };
  });
}

/** The calls that differ in more than layout. */
export function variantsOf(calls: readonly Wrapper[]): Wrapper[] {
  const byText = new Map(calls.map((each) => [each.pattern, each]));
  return [
    ...new Map(
      [...byText].map(([pattern, each]) => [
        fingerprint(
          parseSource(
            "entry.ts",
            each.side === "field" ? `({ ${pattern} })` : `(${pattern})`,
          ),
        ),
        each,
      ]),
    ).values(),
  ];
}

/** A call that most siblings put their handler in. It takes the framework's arguments, so ours cannot follow. */
export function handlerWrapperAt(
  project: Project,
  { siblings }: Site,
): CallExpression | undefined {
  const { trace } = sourcesOf(project);
  const wrapsHandler = (node: Node): node is CallExpression =>
    Node.isCallExpression(node) &&
    Node.isIdentifier(node.getExpression()) &&
    node.getArguments().some((each) => isFunction(trace.value(each)));
  const calls = siblings.flatMap((entry) => {
    const found = layersOf(project, valueOf(entry));
    const made = found?.core ?? trace.value(valueOf(entry));
    return (isInvocation(made) ? made.getArguments() : [])
      .flatMap((each) =>
        Node.isObjectLiteralExpression(each) ? each.getProperties() : [each],
      )
      .map((each) => unwrap(valueOf(each)))
      .filter(wrapsHandler);
  });
  const nameOf = (call: CallExpression): string =>
    call.getExpression().getText();
  const usual = mostCommon(calls.map(nameOf));
  const own = calls.filter((call) => nameOf(call) === usual);
  return own.length * 2 > siblings.length ? own[0] : undefined;
}

/** A name in the call that is unknown at `anchor`, or means something else there. */
export function strangerAt(
  project: Project,
  { call, subject, pattern, owner = call }: Wrapper,
  anchor: Node,
): string | undefined {
  const { trace } = sourcesOf(project);
  const origin = (declaration: Node): Node | string =>
    trace.declarationBehind(declaration) ?? declaration.getText();
  return referencesIn(call.getSourceFile())
    .filter((name) => isWithin(name, call) && !isWithin(name, subject))
    .find((name) => {
      const own = declarationOf(name);
      if (!own || isWithin(own, owner) || !pattern.includes(name.getText()))
        return false;
      const there = declarationOf(anchor, name.getText());
      return !there || origin(there) !== origin(own);
    })
    ?.getText();
}
