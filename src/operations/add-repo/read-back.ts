import { inventoryOf } from "../../inventory/inventory.js";
import {
  addressOfLine,
  fileOf,
  isUnknown,
  type RepoTool,
  type ToolOutline,
} from "../../model/contract.js";
import { entriesOf } from "../../model/schema-nodes.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import { orNothing, refused, UserError } from "../../util/errors.js";
import { quote } from "../../util/text.js";

/** What the drafted tool must match, besides its spec. */
export interface Expected {
  sibling: RepoTool | undefined;
  /** The tools that were there. */
  before: readonly ToolOutline[];
  isRegistered: boolean;
}

interface ReadBack {
  tool: RepoTool;
  /** Every tool, the new one among them. */
  outlines: ToolOutline[];
  notes: string[];
}

/** Finds the drafted tool as `list` would. Throws unless it is the one that was asked for, and offered as its sibling is. */
export function readBack(
  project: Project,
  spec: ToolSpec,
  expected: Expected,
): ReadBack {
  const inventory = inventoryOf(project);
  const changed = new Set(project.draft.changes().map(({ path }) => path));
  const untouched = expected.before.filter(
    (tool) => tool.form === "guarded" || !changed.has(fileOf(tool)),
  );
  const guarded = untouched.filter(({ form }) => form === "guarded");
  // Reading the other tools' files again would double the time. They are read only if the tool is not shown without them.
  const skipped = new Set(
    untouched.filter(({ form }) => form === "repo").map(fileOf),
  );
  const quick = orNothing(
    () => verify(inventory.repoOutside(skipped), untouched, spec, expected),
    UserError,
  );
  return quick ?? verify(inventory.repo, guarded, spec, expected);
}

function verify(
  all: readonly RepoTool[],
  others: readonly ToolOutline[],
  spec: ToolSpec,
  expected: Expected,
): ReadBack {
  const { sibling } = expected;
  const names = new Set(expected.before.map(({ name }) => name));
  const outlines = [...all, ...others];
  const fail = (problem: string, code = "cannot_follow"): Error =>
    refused(
      code,
      `Written ${sibling ? `like ${sibling.name}` : "in the framework's own form"}, ${spec.name} ${problem}. Nothing was written.`,
      code === "not_offered"
        ? "Pass --no-register, and register it yourself."
        : sibling
          ? "Name another tool with --like, or write this one by hand."
          : "Pass --form guarded, or write this one by hand.",
    );
  const added = all.filter(
    (tool) => !isUnknown(tool, "name") && !names.has(tool.name),
  );
  const tool = added.find(({ name }) => name === spec.name);
  if (!tool)
    throw fail(
      added[0]?.name === undefined
        ? "is not found in the code again"
        : `would be offered as ${added[0].name}`,
    );
  const extra = added.find(({ name }) => name !== spec.name);
  if (extra)
    throw fail(
      `would bring a second tool, at ${addressOfLine(extra.source.definition)}`,
    );
  const lost = [...names].find(
    (name) =>
      name !== undefined && !outlines.some((tool) => tool.name === name),
  );
  if (lost) throw fail(`would hide ${lost}`);

  const squeezed = (text = ""): string => text.replace(/\s+/g, " ").trim();
  if (
    !squeezed(tool.description).includes(squeezed(spec.description)) &&
    !(
      sibling &&
      isUnknown(sibling, "description") &&
      tool.description === undefined
    )
  )
    throw fail(`would have the description ${quote(tool.description ?? "")}`);
  for (const flag of ["isReadOnly", "isDestructive"] as const) {
    const isWrong =
      tool[flag] !== undefined &&
      spec[flag] !== null &&
      tool[flag] !== spec[flag];
    if (isWrong)
      throw fail(
        `would be declared ${tool[flag] ? "" : "not "}${flag === "isReadOnly" ? "read-only" : "destructive"}`,
      );
  }
  const asked = Object.keys(spec.inputSchema.properties ?? {});
  const top = entriesOf(tool.inputSchema?.properties);
  // Some registrations put every tool's parameters under one key.
  const [[wrapper, inner] = []] = top.length === 1 ? top : [];
  const isWrapped =
    wrapper !== undefined &&
    !asked.includes(wrapper) &&
    entriesOf(sibling?.inputSchema?.properties).some(
      ([key]) => key === wrapper,
    );
  const given = (isWrapped ? entriesOf(inner?.properties) : top).map(
    ([key]) => key,
  );
  const missing = asked.filter((key) => !given.includes(key));
  if (missing.length > 0)
    throw fail(`would lack the parameter ${missing.join(" and ")}`);

  if (
    expected.isRegistered &&
    (tool.registered === false ||
      (tool.registered === null && sibling?.registered === true))
  )
    throw fail("cannot be shown to reach the model", "not_offered");
  if (!expected.isRegistered && tool.registered === true)
    throw refused(
      "contradictory_flags",
      `Here, to write ${spec.name} is to register it, so --no-register cannot be kept.`,
      "Leave it out, or pass --form guarded.",
    );

  const more = given.filter((key) => !asked.includes(key));
  const forced = asked.filter(
    (key) =>
      [tool.inputSchema?.required].flat().includes(key) &&
      !spec.inputSchema.required?.includes(key),
  );
  const notes = [
    more.length > 0 && `It also takes ${more.join(", ")}, as its siblings do.`,
    forced.length > 0 &&
      `${forced.join(", ")} ${forced.length > 1 ? "are" : "is"} required here, as every parameter is.`,
    expected.isRegistered &&
      tool.registered === null &&
      (sibling
        ? `It is offered wherever ${sibling.name} is. When that is, only running the app shows.`
        : "It is offered whenever the code around it runs."),
  ];
  return { tool, outlines, notes: notes.filter((note) => note !== false) };
}
