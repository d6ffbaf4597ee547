import { distance } from "fastest-levenshtein";
import { addressOfLine, fileOf } from "../../model/contract.js";
import { words } from "../../model/name.js";
import { folded } from "../../model/renaming.js";
import { type SafetyClass, safetyClassOf } from "../../model/safety.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { asVerb } from "../../model/verbs.js";
import { splitAddress } from "../../project/config.js";
import { packagesHint } from "../../project/project.js";
import {
  addressOfRegistry,
  authorityOf,
  GATE,
  hasValue,
  MAKER,
  PLACE,
  readOnlyListOf,
} from "../../typescript/clone/authority.js";
import { hasOwnSchema } from "../../typescript/clone/fill-schema.js";
import { guardsOf, guardsOfClass } from "../../typescript/clone/guards.js";
import { cannotFollow } from "../../typescript/clone/request.js";
import { NOT_IMPLEMENTED } from "../../typescript/clone/stub-body.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import type { Siblings } from "../../typescript/footprint/siblings.js";
import { slotFor } from "../../typescript/footprint/slots.js";
import { append } from "../../util/collections.js";
import { invalid, refused } from "../../util/errors.js";
import { counted, nearest, quote, shellWord } from "../../util/text.js";

/** What the user said that narrows the siblings. */
export interface SiblingChoices {
  like?: string | undefined;
  framework?: string | undefined;
  /** A project path, perhaps with `#name`. */
  registry?: string | undefined;
  set: ReadonlyMap<string, string>;
}

// Enough to show what most siblings have, however many there are.
const MAX_PEERS = 18;
const MAX_SHOWN = 12;

/** The one tool that a new one follows. Where that would be a guess at authority, it refuses. */
export function chooseSibling(
  siblings: Siblings,
  spec: ToolSpec,
  choices: SiblingChoices,
): Footprint {
  const sibling =
    choices.like === undefined
      ? nearestAgreed(siblings, spec, choices)
      : named(siblings, choices.like, choices);
  assertWrittenOnce(siblings, sibling);
  assertKeepsGuards(siblings, sibling, spec);
  return sibling;
}

/** The tools that could be followed, the likeliest first. */
export function candidatesFor(
  siblings: Siblings,
  spec: ToolSpec,
  { framework, registry }: SiblingChoices,
): Footprint[] {
  const [file, name] = splitAddress(registry ?? "");
  const isThere = (tool: Footprint): boolean => {
    const [own, ownName] = splitAddress(
      addressOfRegistry(tool, siblings) ?? "",
    );
    return name === undefined
      ? own === file || fileOf(tool.tool) === file
      : own === file && ownName === name;
  };
  const wanted = safetyClassOf(spec);
  const score = ({ name: other, tool }: Footprint): number =>
    NEAREST_CLASSES[wanted].indexOf(safetyClassOf(tool)) * 1000 -
    words(other).filter((word) => words(spec.name).includes(word)).length *
      100 +
    distance(folded(other), folded(spec.name));
  return siblings.all
    .filter(
      ({ tool }) =>
        tool.registered !== false &&
        (framework === undefined || tool.framework === framework),
    )
    .filter(
      (tool) => !tool.wrapsOther && (registry === undefined || isThere(tool)),
    )
    .map((tool) => ({ tool, score: score(tool) }))
    .sort((a, b) => a.score - b.score)
    .map(({ tool }) => tool);
}

const NEAREST_CLASSES: Record<SafetyClass, SafetyClass[]> = {
  "read-only": ["read-only", "writing", "destructive"],
  writing: ["writing", "destructive", "read-only"],
  destructive: ["destructive", "writing", "read-only"],
};

/** The tools that are written as the sibling is, which show what is usual. */
export function peersOf(
  siblings: Siblings,
  sibling: Footprint,
  spec: ToolSpec,
): Footprint[] {
  const alike = candidatesFor(siblings, spec, { set: new Map() }).filter(
    (tool) =>
      tool !== sibling &&
      tool.definition.getKind() === sibling.definition.getKind() &&
      tool.tool.framework === sibling.tool.framework,
  );
  const classes = NEAREST_CLASSES.writing.flatMap((kind) =>
    alike
      .filter(({ tool }) => safetyClassOf(tool) === kind)
      .slice(0, MAX_PEERS / 3),
  );
  return [sibling, ...alike.filter((tool) => classes.includes(tool))];
}

function named(
  siblings: Siblings,
  like: string,
  { registry, framework }: SiblingChoices,
): Footprint {
  const exact = siblings.all.filter(({ name }) => name === like);
  const all =
    exact.length > 0
      ? exact
      : siblings.all.filter(
          ({ name, tool }) =>
            folded(name) === folded(like) || tool.source.identifier === like,
        );
  const [first] = all;
  if (!first) {
    const guess = nearest(like, siblings.names);
    throw invalid(
      "unknown_tool",
      `--like ${quote(like)} names no tool that this repo has written in its own form.`,
      guess
        ? `Did you mean ${guess}?`
        : (packagesHint(siblings.project) ??
            "See create-agent-tool list. Guarded tools, and those that a package makes, cannot be followed."),
    );
  }
  const fitting = all.filter(
    (tool) =>
      (framework ?? tool.tool.framework) === tool.tool.framework &&
      (registry === undefined ||
        [fileOf(tool.tool), addressOfRegistry(tool, siblings)].some(
          (each) => each === registry || each?.startsWith(`${registry}#`),
        )),
  );
  if (first.wrapsOther)
    throw refused(
      "cannot_follow",
      `${first.name} only wraps a retriever or an agent, so a tool like it would do the same work.`,
      "Name another tool with --like, or a list with --register-in.",
    );
  const offered = fitting.filter(({ tool }) => tool.registered !== false);
  const [sibling, other] = offered;
  if (fitting.length === 0)
    throw invalid(
      "contradictory_flags",
      `--like ${first.name} contradicts ${registry === undefined ? "--framework" : "--register-in"}: that tool is in ${addressOfRegistry(first, siblings) ?? fileOf(first.tool)}.`,
      "Leave one of them out.",
    );
  if (!sibling)
    throw refused(
      "not_offered",
      `No model is offered ${first.name}, so none would see a tool written like it.`,
      "Name one that create-agent-tool list shows as registered.",
    );
  assertWrittenOnce(siblings, sibling);
  if (other)
    throw refused(
      "ambiguous_tool",
      `${counted(offered.length, "tool")} are named ${first.name}.`,
      `Pick one:${offered.map((tool) => `\n  --like ${shellWord(tool.name)} --register-in ${shellWord(addressOfRegistry(tool, siblings) ?? fileOf(tool.tool))}`).join("")}`,
    );
  return sibling;
}

/** One entry may choose between two tools of a name. Its copy would run the other under the new name. */
function assertWrittenOnce(siblings: Siblings, sibling: Footprint): void {
  const twin = siblings.all.find(
    (tool) =>
      tool !== sibling &&
      tool.name === sibling.name &&
      tool.pieces.some(
        ({ node, role }) =>
          role === "use" && sibling.pieceAround(node)?.node === node,
      ),
  );
  if (twin)
    throw cannotFollow(
      `${sibling.name} is written twice, at ${addressOfLine(sibling.tool.source.definition)} and ${addressOfLine(twin.tool.source.definition)}, and the app chooses between them.`,
    );
}

/** The siblings of the nearest class, narrowed by `--set` and by the service in the name. */
export function nearestClass(
  siblings: Siblings,
  spec: ToolSpec,
  choices: SiblingChoices,
): Footprint[] {
  const all = candidatesFor(siblings, spec, choices);
  const [service = ""] = words(spec.name);
  const narrowings = [
    (tool: Footprint): boolean =>
      tool.pieces.some(({ role }) => role === "definition"),
    (tool: Footprint): boolean =>
      safetyClassOf(tool.tool) === safetyClassOf(all[0]?.tool ?? {}),
    ...[...choices.set].map(
      ([key, value]) =>
        (tool: Footprint): boolean =>
          hasValue(tool, key, value),
    ),
    (tool: Footprint): boolean =>
      !asVerb(service) && words(tool.name)[0] === service,
  ];
  return narrowings.reduce(
    (left, test) => (left.some(test) ? left.filter(test) : left),
    all,
  );
}

/** The labels on which the tools differ, and that no `--set` settles. */
export function openChoices(
  siblings: Siblings,
  tools: readonly Footprint[],
  set: SiblingChoices["set"],
): Map<string, Map<string, Footprint[]>> {
  const all = tools.map((tool) => ({
    tool,
    authority: authorityOf(tool, siblings),
  }));
  const labels = new Set(all.flatMap(({ authority }) => [...authority.keys()]));
  const open = new Map<string, Map<string, Footprint[]>>();
  for (const label of labels) {
    const byValue = new Map<string, Footprint[]>();
    const having = all.filter(({ authority }) => authority.has(label));
    for (const { tool, authority } of having)
      append(byValue, authority.get(label) ?? "", tool);
    if (byValue.size > 1 && !set.has(label) && having.length * 2 >= all.length)
      open.set(label, byValue);
  }
  return open;
}

export function isSettable(label: string): boolean {
  return ![PLACE, MAKER, GATE].includes(label);
}

function nearestAgreed(
  siblings: Siblings,
  spec: ToolSpec,
  choices: SiblingChoices,
): Footprint {
  const tools = nearestClass(siblings, spec, choices);
  const open = openChoices(siblings, tools, choices.set);
  if (open.size > 0) throw disagreement(siblings, open);
  const best = bestOf(tools);
  if (best) return best;
  throw refused(
    "no_sibling",
    "No tool that a model is offered fits --register-in and --framework.",
    "Leave them out, or name a tool with --like.",
  );
}

/** Of tools that agree, the one that shows the most and needs the least. They come nearest first. */
export function bestOf(tools: readonly Footprint[]): Footprint | undefined {
  const near = tools.slice(0, MAX_PEERS);
  const guards = [...guardsOfClass(near)];
  const flaws = (tool: Footprint): number =>
    8 * guards.filter((guard) => !guardsOf(tool).has(guard)).length +
    4 *
      Number(
        !slotFor(tool, "handler") &&
          near.some((each) => slotFor(each, "handler")),
      ) +
    2 * Number(!hasOwnSchema(tool)) +
    Number(
      tool.ownFiles.size === 0 &&
        near.filter((each) => each.ownFiles.size > 0).length * 2 > near.length,
    ) +
    Number(
      tool.pieces.some(({ node }) => node.getText().includes(NOT_IMPLEMENTED)),
    );
  return near
    .map((tool) => ({ tool, flaws: flaws(tool) }))
    .sort((a, b) => a.flaws - b.flaws)[0]?.tool;
}

function disagreement(
  siblings: Siblings,
  open: Map<string, Map<string, Footprint[]>>,
): Error {
  const shown = new Set<Footprint>();
  const lines = [...open].flatMap(([label, byValue]) =>
    [...byValue]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_SHOWN)
      .flatMap(([value, tools]) => {
        const tool = bestOf(tools);
        if (!tool || (shown.has(tool) && !isSettable(label))) return [];
        shown.add(tool);
        const isShared =
          siblings.all.filter(({ name }) => name === tool.name).length > 1;
        const like = `--like ${shellWord(tool.name)}${isShared ? ` --register-in ${shellWord(addressOfRegistry(tool, siblings) ?? fileOf(tool.tool))}` : ""}`;
        const count = counted(tools.length, "tool");
        return isSettable(label)
          ? `--set ${shellWord(`${label}=${value}`)}  # ${count}, or ${like}`
          : `${like}  # ${label} ${value || "(none)"}, ${count}`;
      }),
  );
  return refused(
    [...open.keys()].join() === PLACE
      ? "ambiguous_registry"
      : "ambiguous_authority",
    `The tools that this one could follow differ in: ${[...open.keys()].join(", ")}.`,
    `Name one to follow, or set the values:${lines.map((line) => `\n  ${line}`).join("")}`,
  );
}

/** A sibling of another class must not lead a tool round what holds its own class back. */
function assertKeepsGuards(
  siblings: Siblings,
  sibling: Footprint,
  spec: ToolSpec,
): void {
  if (spec.isReadOnly && safetyClassOf(sibling.tool) !== "read-only") return;
  const peers = peersOf(siblings, sibling, spec).filter(
    (tool) => spec.isReadOnly || safetyClassOf(tool.tool) !== "read-only",
  );
  const [wanted] = NEAREST_CLASSES[safetyClassOf(spec)]
    .map((kind) => peers.filter(({ tool }) => safetyClassOf(tool) === kind))
    .filter(({ length }) => length > 0);
  const missing = [...guardsOfClass(wanted ?? [])].filter(
    (guard) => !guardsOf(sibling).has(guard),
  );
  const list = spec.isReadOnly ? undefined : readOnlyListOf(sibling, siblings);
  if (missing.length === 0 && list === undefined) return;
  const better = bestOf(
    (wanted ?? []).filter(
      (tool) => tool !== sibling && !readOnlyListOf(tool, siblings),
    ),
  );
  throw refused(
    "guard_missing",
    `${sibling.name}, at ${addressOfLine(sibling.tool.source.definition)}, ${list === undefined ? `lacks what guards most tools of this one's kind: ${missing.join(", ")}` : `is in ${list}, and this tool writes`}.`,
    better
      ? `Pass --like ${shellWord(better.name)}, which has it.`
      : "Write the first such tool by hand, or pass --no-register.",
  );
}
