import { Node } from "ts-morph";
import type { ToolSnapshot } from "../../model/change.js";
import { CHECKS, type ProjectTool } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { append } from "../../util/collections.js";
import { FIELDS, isKeyOf, partOfKey } from "../definitions/fields.js";
import { definitionOf } from "../effects/handlers.js";
import { nodeAt, sourcesOf } from "../modules/sources.js";
import { isInvocation, valueOf } from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import {
  constantOf,
  isNullish,
  membersOfValue,
  type ObjectValue,
  type Value,
} from "../values/value.js";
import { jsonOf } from "../zod/notes.js";
import { CodeHash } from "./code-hash.js";
import { countOffers, hashConditions } from "./offering.js";
import { Parts } from "./parts.js";
import { readingsOf } from "./tool-code.js";

const OTHER_HINTS = ["idempotentHint", "openWorldHint"] as const;

type Unshown = Pick<
  ToolSnapshot,
  | "hashes"
  | "ownFields"
  | "conditions"
  | "offers"
  | (typeof OTHER_HINTS)[number]
>;

/** The hints that no rule reads, and a hash of the code behind each part that source does not show. */
export function readUnshown(
  project: Project,
  tool: ProjectTool,
  registered: boolean | null,
): Unshown {
  const { fields, calls = {} } = tool.source;
  const holders = holdersOf(project, tool);
  const members = holders.flatMap((each) => [...each.members]);
  const own = members.flatMap(([key, { node, get }]) =>
    node && isOwnField(key, node) ? { key, node, get } : [],
  );
  const hints = OTHER_HINTS.flatMap((hint) => {
    const [, member] = members.find(([key]) => key === hint) ?? [];
    return member && !isNullish(member.get()) ? [[hint, member] as const] : [];
  });
  const parts = new Parts(project, tool, holders, [
    ...own.map(({ node }) => node),
    ...hints.flatMap(([, { node }]) => node ?? []),
  ]);
  const paths = [
    ...tool.unknown,
    ...Object.keys(calls).filter((path) => path.endsWith(CHECKS)),
    ...(fields.validateInput ? ["validateInput"] : []),
  ];
  const read: Unshown = {
    hashes: Object.fromEntries(paths.map((path) => [path, parts.hashOf(path)])),
    ownFields: hashOwnFields(project, own),
    offers: countOffers(project, tool),
    ...(registered === null && {
      conditions: hashConditions(project, tool, parts),
    }),
  };
  for (const [hint, { node, get }] of hints) {
    const flag = constantOf(get());
    if (typeof flag === "boolean") read[hint] = flag;
    else read.hashes[hint] = parts.hashOf(hint, node && [valueOf(node)]);
  }
  return read;
}

function hashOwnFields(
  project: Project,
  members: readonly { key: string; node: Node; get(): Value }[],
): Record<string, string> {
  const texts = new Map<string, string[]>();
  // A loop's `meta: tool.meta` reads the code of every tool, so a value that is shown goes first.
  for (const { key, node, get } of members.filter(
    (each) => !isNullish(each.get()),
  ))
    append(
      texts,
      key,
      JSON.stringify(jsonOf(get())) ?? sharedHash(project).of(node),
    );
  return Object.fromEntries(
    [...texts].map(([key, all]) => [key, [...new Set(all)].sort().join()]),
  );
}

/** Many tools reach the same code, so it is hashed once. */
function sharedHash(project: Project): CodeHash {
  return sourcesOf(project).untilChanged(
    CodeHash,
    () => new CodeHash(project, () => false),
  );
}

/** Whether a member means something only to the repo or its framework. It may hide the tool, or guard it. */
function isOwnField(key: string, member: Node): boolean {
  return (
    Node.isObjectLiteralExpression(member.getParent()) &&
    !OTHER_HINTS.some((hint) => hint === key) &&
    !FIELDS.some((field) => isKeyOf(field, key)) &&
    !partOfKey(key)
  );
}

function holdersOf(project: Project, tool: ProjectTool): ObjectValue[] {
  const evaluator = evaluatorOf(project);
  evaluator.refill();
  if (tool.form === "repo")
    return [
      ...new Set(
        readingsOf(tool).flatMap(({ fields }) => fields.holders ?? []),
      ),
    ];
  const { annotations } = tool.source.fields;
  return annotations
    ? [
        membersOfValue(
          evaluator.evaluate(valueOf(nodeAt(project, annotations))),
        ),
      ]
    : [];
}

/** A hash of a tool's handlers. With none found, it is of what the definition gives in their place. */
export function hashHandlers(
  project: Project,
  tool: ProjectTool,
  found: readonly Node[],
): string {
  const definition = definitionOf(project, tool);
  const last = isInvocation(definition)
    ? definition.getArguments().slice(1).at(-1)
    : undefined;
  const { call } = tool.source.fields;
  const written = [
    call && nodeAt(project, call),
    ...readingsOf(tool).map(({ fields }) => fields.values.handler?.node),
    Node.isObjectLiteralExpression(last) ? undefined : last,
  ];
  return sharedHash(project).all(found.length > 0 ? found : written);
}
