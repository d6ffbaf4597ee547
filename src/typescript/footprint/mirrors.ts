import { Node } from "ts-morph";
import { fileOf, type Span } from "../../model/contract.js";
import { safetyClassOf } from "../../model/safety.js";
import { isGenerated } from "../../project/generated.js";
import {
  ACTIVE_KEYS,
  ALLOWS,
  DENIES,
  keyPathOf,
} from "../mentions/mentions.js";
import {
  invocationsIn,
  isFunction,
  isList,
  isWithin,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { spanOf } from "../syntax/span.js";
import type { Footprint, Piece } from "./footprint.js";
import { HOST_PREFIX } from "./name-uses.js";
import { containerOf, declaredBy } from "./pieces.js";
import type { Siblings } from "./siblings.js";
import { slotFor } from "./slots.js";

/** What each place that names a tool means for another like it. */
export interface Mirrors {
  /** Every tool like it has one: registrations, handlers, rows and type members. */
  followed: Piece[];
  /** They grant permission, so only the user widens them. */
  allowlists: Piece[];
  generated: Piece[];
  /** Small subsets, and code about this tool in particular. */
  left: Piece[];
}

export const ASKS = /confirm|approv|danger|destruct|writ|mutat/i;

export function mirrorsOf(tool: Footprint, siblings: Siblings): Mirrors {
  const { project, pieces } = tool;
  const count = ({ node }: Piece): number =>
    siblings.namedIn(containerOf(node)).size;
  const entries = pieces.filter(
    ({ role, node }) => role === "use" && declaredBy(node).length === 0,
  );
  const most = Math.max(0, ...entries.map(count));
  const sameClass = siblings
    .ofClass(safetyClassOf(tool.tool))
    .map(({ name }) => name);
  const home = pieces.filter(({ role }) => role === "definition").slice(0, 1);
  const groups = [
    siblings.names,
    sameClass,
    ...[...entries, ...home].map(({ node }) => [
      ...siblings.namedIn(containerOf(node)),
    ]),
  ];

  const namesMost = ({ node }: Piece): boolean => {
    const container = containerOf(node);
    const named = siblings.namedIn(container);
    return (
      (!isList(container) || siblings.isListOfTools(container)) &&
      groups.some((group, index) => {
        const shared = group.filter((name) => named.has(name)).length;
        return shared * 2 > group.length && (shared > 1 || index === 0);
      })
    );
  };
  // An example or a script that uses a tool has no need of the next.
  const isAside = (path: string): boolean =>
    project.files.roleOf(path) === "aside";
  const hasHandler = slotFor(tool, "handler") !== undefined;
  const dispatches = ({ node }: Piece): boolean =>
    !hasHandler &&
    !pathOf(node).endsWith("x") &&
    Node.isCaseClause(node) === Node.isCaseBlock(containerOf(node));
  const branches = pieces.filter(
    (piece) => piece.role === "branch" && dispatches(piece),
  );
  // Of several switches on the name, the one that runs the tool makes calls.
  const calling = branches.filter(({ node }) => invocationsIn(node).length > 0);

  const kindOf = (piece: Piece): keyof Mirrors => {
    const { node, role } = piece;
    if (role !== "definition" && isGenerated(project, pathOf(node)))
      return "generated";
    if (isAside(pathOf(node)) && !isAside(fileOf(tool.tool))) return "left";
    if (role === "use")
      return !entries.includes(piece) ||
        count(piece) * 2 > most ||
        most <= 1 ||
        namesMost(piece)
        ? "followed"
        : "left";
    if (role === "branch") {
      const runs = calling.length > 0 ? calling : branches;
      return runs.includes(piece) && (namesMost(piece) || runs.length === 1)
        ? "followed"
        : "left";
    }
    if (role !== "mention") return "followed";
    if (isAllowlist(piece)) return "allowlists";
    const isActive = ACTIVE_KEYS.some((key) => keyPathOf(node).endsWith(key));
    const isCode =
      Node.isIfStatement(node) ||
      (Node.isStatement(node) &&
        node.getFirstDescendant(isFunction) === undefined &&
        count(piece) < 2);
    return isActive || (!isCode && namesMost(piece)) ? "followed" : "left";
  };

  function isAllowlist({ node }: Piece): boolean {
    const container = containerOf(node);
    if (!Node.isArrayLiteralExpression(container) || isList(node)) return false;
    const label = [
      keyPathOf(container),
      ...container
        .getAncestors()
        .filter(Node.isFunctionDeclaration)
        .map((fn) => fn.getName()),
    ].join(".");
    if (
      DENIES.test(label) ||
      ASKS.test(label) ||
      ACTIVE_KEYS.some((key) => keyPathOf(container).endsWith(key))
    )
      return false;
    if (
      pieces.some(
        (piece) => piece.role === "use" && isWithin(container, piece.node),
      )
    )
      return false;
    // Where source cannot tell whether a tool is offered, any list of names may be what decides.
    const mayFilter =
      tool.tool.registered === null &&
      siblings.isListOfTools(container) &&
      !/Schema\b/.test(label);
    return (
      mayFilter || ALLOWS.test(label) || HOST_PREFIX.test(stringOf(node) ?? "")
    );
  }

  const mirrors: Mirrors = {
    followed: [],
    allowlists: [],
    generated: [],
    left: [],
  };
  for (const piece of pieces) mirrors[kindOf(piece)].push(piece);
  return mirrors;
}

/** Where the tool meets its siblings: the list or run that registers it, or else the one that it is written in. */
export function registryOf(
  tool: Footprint,
  siblings: Siblings,
): Node | undefined {
  const { followed } = mirrorsOf(tool, siblings);
  const containers = (wanted: Piece["role"]): Node[] =>
    followed
      .filter(
        ({ role, node }) =>
          role === wanted &&
          (wanted !== "use" ||
            (declaredBy(node).length === 0 && !Node.isPropertySignature(node))),
      )
      .map(({ node }) => containerOf(node))
      .sort((a, b) => siblings.namedIn(b).size - siblings.namedIn(a).size);
  const [home] = containers("definition");
  return (
    containers("use")[0] ??
    (home && tool.ownFiles.has(pathOf(home)) ? undefined : home)
  );
}

/** The allowlist that holds an entry. One of a host's names only pre-approves, and hides nothing. */
export function allowlistAt({ node }: Piece): {
  at: Span;
  label: string;
  hides: boolean;
} {
  return {
    at: spanOf(containerOf(node)),
    label: keyPathOf(node),
    hides: !HOST_PREFIX.test(stringOf(node) ?? ""),
  };
}
