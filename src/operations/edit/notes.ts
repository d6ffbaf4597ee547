import lt from "semver/functions/lt.js";
import { NEEDS_APPROVE } from "../../frameworks/framework.js";
import { inventoryOf } from "../../inventory/inventory.js";
import {
  addressOfLine,
  type GuardedTool,
  type ProjectTool,
  spanOfField,
} from "../../model/contract.js";
import { textOfPath } from "../../model/param-path.js";
import { safetyClassOf } from "../../model/safety.js";
import { packageOf } from "../../project/frameworks.js";
import {
  cautionListsMissed,
  readOnlyListOf,
} from "../../typescript/clone/authority.js";
import { namePattern } from "../../typescript/edit/remove-names.js";
import { approvalsAt } from "../../typescript/registrations/approval.js";
import { hasComment } from "../../typescript/revise/members.js";
import { TestsOf } from "../../typescript/revise/pins.js";
import {
  approvalSwitchOf,
  authorityFieldsOf,
} from "../../typescript/revise/repo-flags.js";
import { memberAt } from "../../typescript/revise/subject.js";
import { usesInTests, usesOfParam } from "../../typescript/revise/uses.js";
import { lineOf, spanOf } from "../../typescript/syntax/span.js";
import { someOf } from "../../util/text.js";
import { listed } from "../add-repo/follow.js";
import type { Editor } from "./editor.js";
import type { ParamEvent } from "./params.js";

const WHAT_HAPPENED = {
  removed: "is removed, and is still used at",
  retyped: "has a new type. See that these fit it:",
  optional: "may now be absent. See that these allow for that:",
};

/** Names the code that a change of parameters leaves to mend. */
export function paramNotes(
  editor: Editor,
  events: readonly ParamEvent[],
): string[] {
  if (events.length === 0) return [];
  const { subject, tool, others } = editor;
  const { own, all: handlers } = editor.handlers;
  const tests = new TestsOf(subject, others);
  const notes = events.flatMap(({ kind, path }) => {
    const name = path.at(-1)?.name ?? "";
    if (kind === "added") return [];
    const all = [
      ...usesOfParam(subject, handlers, name),
      ...(kind === "optional" ? [] : usesInTests(tests, name)),
    ];
    if (all.length > 0)
      return `${textOfPath(path)} ${WHAT_HAPPENED[kind]} ${listed(all, Infinity)}.`;
    return handlers.length === 0
      ? `Source does not show the handler of ${editor.name}. Look there for uses of ${textOfPath(path)}.`
      : [];
  });
  const added = events.filter(({ kind }) => kind === "added");
  // A wrapper that serves every tool is no place to point to.
  const [handler] = own;
  if (added.length > 0 && !(tool.form === "guarded" && tool.isStub))
    notes.push(
      `Use ${added.map(({ path }) => textOfPath(path)).join(" and ")} in the handler${handler ? `, at ${lineOf(handler)}` : ""}.`,
    );
  const needed = events.filter(({ isRequired }) => isRequired);
  const calls = needed.length > 0 ? tests.calls() : [];
  if (calls.length > 0)
    notes.push(
      `Tests that call it must now give ${needed.map(({ path }) => textOfPath(path)).join(" and ")}: ${listed(calls.map(spanOf), Infinity)}.`,
    );
  return notes;
}

/** Says what a change of safety asks of the user, and who approves a tool that is now destructive. */
export function safetyNotes(
  editor: Editor,
  before: ProjectTool,
  isAskedDestructive: boolean | undefined,
): string[] {
  const { subject, tool, name } = editor;
  const { cloning } = subject;
  const notes: (string | false | undefined)[] = [
    before.isReadOnly &&
      !tool.isReadOnly &&
      tool.isDestructive === false &&
      isAskedDestructive === undefined &&
      `${name} now writes, and still says that it is not destructive. If it deletes or overwrites, pass --destructive.`,
  ];
  const comments = (["isReadOnly", "isDestructive"] as const)
    .filter((field) => tool[field] !== before[field])
    .flatMap((field) => memberAt(subject, field) ?? [])
    .filter(hasComment);
  notes.push(
    comments.length > 0 &&
      `A comment may now be untrue: ${listed(comments.map(spanOf), Infinity)}.`,
  );
  if (tool.form === "guarded") {
    const hook = spanOfField(tool.source, "checkPermissions");
    notes.push(
      "checkPermissions" in tool.source.fields &&
        !("checkPermissions" in before.source.fields) &&
        `Every call is refused until checkPermissions, at ${addressOfLine(hook)}, has a policy.`,
    );
    if (tool.isDestructive && !before.isDestructive) {
      const calls = new TestsOf(subject, editor.others).calls();
      notes.push(
        ...whoApproves(editor, tool),
        calls.length > 0 &&
          `Tests that call it now need { approve: () => true }: ${listed(calls.map(spanOf), Infinity)}.`,
      );
    }
  } else if (cloning) {
    const asks = approvalSwitchOf(cloning);
    if (isAskedDestructive)
      notes.push(
        `${name} is destructive: ${
          asks
            ? `${asks.key} makes ${cloning.framework?.label} wait until your app approves each call.`
            : "nothing here asks before it runs. A client may, going by the hint."
        }`,
        ...cautionListsMissed(cloning.sibling, cloning.peers).map(
          (list) =>
            `The list at ${lineOf(list)} does not hold ${name}. See whether it should.`,
        ),
      );
    if (safetyClassOf(tool) !== safetyClassOf(before)) {
      const fields = authorityFieldsOf(cloning);
      const list = readOnlyListOf(cloning.sibling, cloning.siblings);
      notes.push(
        fields.length > 0 &&
          `See whether this still fits: ${fields.join(", ")}.`,
        list && !tool.isReadOnly && `${name} is still in ${list}. Move it out.`,
      );
    }
  }
  return notes.filter((note) => typeof note === "string");
}

function whoApproves({ project, name }: Editor, tool: GuardedTool): string[] {
  const { packages, draft } = project;
  const uses = inventoryOf(project).uses.of(tool);
  const entries = approvalsAt(
    project,
    uses.map(({ node }) => node),
  );
  const endings = entries.map(({ at, framework, approval }) => {
    const { approval: usual, approvalSince, server } = framework;
    const code = draft.text(at.file).slice(at.start, at.end);
    const used = packageOf(framework, packages, undefined);
    const version = used && packages.version(used.name);
    if (approval === "approve" || approval === undefined)
      return `its entry, at ${addressOfLine(at)}, says who approves.`;
    if (
      server &&
      approval !== "host" &&
      code.startsWith(server.lowLevel.caller) &&
      !/\bextra\b/.test(code)
    )
      return `nobody can be asked until its entry, at ${addressOfLine(at)}, is given the server and the handler's second argument, as { server, extra }.`;
    if (version && approvalSince && lt(version, approvalSince))
      return NEEDS_APPROVE;
    return typeof usual === "string" ? usual : usual[approval];
  });
  return [...new Set(endings.length > 0 ? endings : [NEEDS_APPROVE])].map(
    (ending) => `${name} is destructive: ${ending}`,
  );
}

// How far after a tool's name a document is taken to be about it.
const SECTION_CHARS = 800;

/** Snapshots and documents that spell out the tool as it was. */
export function staleCopyNotes(
  { project: { draft }, name, tool }: Editor,
  before: ProjectTool,
  events: readonly ParamEvent[],
): string[] {
  const words = events
    .filter(({ kind }) => kind !== "added")
    .flatMap(({ path }) =>
      ["`", '"'].map((mark) => mark + path.at(-1)?.name + mark),
    );
  const old = before.description?.trim().slice(0, 60);
  const isKept = tool.description === before.description;
  const places = draft.list().flatMap((file) => {
    if (
      !/\.(snap|snapshot|mdx?|json|ya?ml)$/.test(file) ||
      /changelog/i.test(file)
    )
      return [];
    const text = draft.text(file);
    const isSnapshot = /\.snap/.test(file);
    const stale = [...words, ...(old && (isSnapshot || !isKept) ? [old] : [])];
    const match = [...text.matchAll(new RegExp(namePattern(name), "g"))].find(
      ({ index }) =>
        stale.some((word) =>
          text.slice(index, index + SECTION_CHARS).includes(word),
        ),
    );
    return match
      ? `${file}:${text.slice(0, match.index).split("\n").length}`
      : [];
  });
  return places.length > 0
    ? [`These may describe ${name} as it was: ${someOf(places, 6)}.`]
    : [];
}
