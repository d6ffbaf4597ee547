import { Node, SyntaxKind } from "ts-morph";
import { isUnknown } from "../../model/contract.js";
import { isGenerated } from "../../project/generated.js";
import { literal } from "../../util/literal.js";
import { addMember } from "../clone/put-field.js";
import { slotFor } from "../footprint/slots.js";
import { valueBehind } from "../modules/bindings.js";
import { descendantsOf, isWithin, stringOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { replaceValue } from "./members.js";
import { Recorder } from "./recorder.js";
import { notShown, type Revision, type Subject, valuesOf } from "./subject.js";

/** Replaces the description where it is written, and the copies of it in manifests and tables. */
export async function setDescription(
  subject: Subject,
  text: string,
): Promise<Revision> {
  const { project, tool, style, cloning } = subject;
  const written = valuesOf(subject, "description").map((value) =>
    valueBehind(project, value),
  );
  const [at] = written;
  if (isUnknown(tool, "description"))
    throw notShown(subject, "the description", "description");
  if (!at) {
    if (!cloning || tool.description !== undefined)
      throw notShown(subject, "the description", "description");
    const recorder = new Recorder(cloning);
    const after = slotFor(cloning.sibling, "name");
    addMember(recorder.cloning, "description", () => literal(text), after);
    return {
      edits: await recorder.edits(style),
      at: cloning.sibling.definition,
    };
  }

  const copies = (cloning?.sibling.pieces ?? [])
    .filter(
      ({ node, role }) =>
        role === "mention" && !isGenerated(project, pathOf(node)),
    )
    .flatMap(({ node }) => descendantsOf(node, SyntaxKind.StringLiteral))
    .filter(
      (each) =>
        stringOf(each) === tool.description &&
        !written.some((own) => isWithin(each, own)),
    );
  const edits = [];
  for (const node of new Set<Node>([...written, ...copies]))
    edits.push(await replaceValue(node, text, style));
  return { edits, at };
}

/** The text that the tool's own code gives, which a helper may add to. */
export function ownDescriptionOf(subject: Subject): string | undefined {
  const [value] = valuesOf(subject, "description");
  return stringOf(value && valueBehind(subject.project, value));
}
