import { Node } from "ts-morph";
import { fileOf, labelOf } from "../../model/contract.js";
import { propertyKey } from "../../util/literal.js";
import { holderAtTop } from "../definitions/contract.js";
import { insertImports } from "../edit/insert-imports.js";
import { insertEntries, styleAt } from "../edit/insert-entries.js";
import type { Edit } from "../edit/splice.js";
import { isFrameworkForm } from "../footprint/framework-form.js";
import { slotFor } from "../footprint/slots.js";
import { referencesOf } from "../modules/references.js";
import type { NativeSite } from "../sites/find-native.js";
import { isWithin } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import type { Subject } from "./subject.js";

/** The entry and the import that put a tool in a framework's list; nothing if that would not be enough to run it. */
export async function entryEdits(
  { project, tool, style, cloning }: Subject,
  { lists, createsList, host }: NativeSite,
): Promise<Edit[] | undefined> {
  if (!cloning) return undefined;
  const { sibling } = cloning;
  const places =
    lists.length > 0 ? lists : [host?.after.getParent() ?? []].flat();
  const holder = holderAtTop(sibling.definition);
  const uses = holder ? referencesOf(project).to(holder) : [];
  const isThere = [...sibling.pieces, ...uses].some(({ node }) =>
    places.some((place) => isWithin(node, place)),
  );
  if (isThere) return [];

  const [first] = lists;
  const { identifier = "default" } = tool.source;
  const isWhole = isFrameworkForm(sibling) && slotFor(sibling, "handler");
  if (!first || !holder || !isWhole || identifier === "default")
    return undefined;
  const declared = declarationOf(first, identifier);
  const isLocal = pathOf(first) === fileOf(tool);
  const isExported = referencesOf(project).exportedBy(fileOf(tool)).has(holder);
  if (isLocal ? holder.getPos() > first.getPos() : !isExported)
    return undefined;

  const key = propertyKey(labelOf(tool));
  const keyed = key === identifier ? key : `${key}: ${identifier}`;
  const isRecord = createsList
    ? cloning.framework?.native?.place === "record"
    : Node.isObjectLiteralExpression(first);
  const entry = isRecord ? keyed : identifier;
  const code = !createsList
    ? entry
    : `tools: ${isRecord ? `{ ${entry} }` : `[${entry}]`}`;
  const edits = await Promise.all(
    lists.map((list) =>
      insertEntries(
        list,
        [{ code, sortKey: isRecord ? key : identifier }],
        style,
      ),
    ),
  );
  const imports = declared
    ? []
    : await insertImports(
        project,
        first.getSourceFile(),
        [{ names: [identifier], file: fileOf(tool) }],
        styleAt(first, style),
      );
  return [...edits, ...imports];
}
