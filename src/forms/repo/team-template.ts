import { fileOf } from "../../model/contract.js";
import { CASES, words } from "../../model/name.js";
import { type SafetyClass, safetyClassOf } from "../../model/safety.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { Clone } from "../../typescript/clone/clone.js";
import type { CloneRequest } from "../../typescript/clone/request.js";
import { formatLike } from "../../typescript/edit/insert-beside.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import { slotsOf } from "../../typescript/footprint/slots.js";
import type { Style } from "../../typescript/style/style.js";
import { fillText } from "../../util/template.js";

/** Guards and approval differ by class, so each has a template. */
export function templateName(kind: SafetyClass): string {
  return `repo-tool.${kind}`;
}

/** Says which siblings a template fits. */
function headerFor(sibling: Footprint): string {
  const layout = sibling.ownFiles.has(fileOf(sibling.tool))
    ? "in a file of their own"
    : "beside others";
  return `{{!-- For tools made with ${slotsOf(sibling).maker || "no helper"}, ${layout}. --}}`;
}

function namesOf(name: string): Record<string, string> {
  const cases = Object.entries(CASES).map(([key, toCase]) => [
    key,
    toCase(name),
  ]);
  return {
    name,
    ...Object.fromEntries(cases),
    upper: CASES.snake(name).toUpperCase(),
  };
}

/** The hooks by which the team's template, if it has one that fits, writes the definition. */
export function teamTemplate(
  sibling: Footprint,
  spec: ToolSpec,
  style: Style,
):
  | (Pick<CloneRequest, "onValue" | "onDefinition"> & { path: string })
  | undefined {
  const template = style.templates?.(templateName(safetyClassOf(spec)));
  if (
    !template ||
    (template.text.includes("{{!-- For tools") &&
      !template.text.includes(headerFor(sibling)))
  )
    return undefined;
  const fields: Record<string, string> = {};
  const view: Record<string, unknown> = { ...namesOf(spec.name), fields };
  return {
    path: template.path,
    onValue(placeholder, code) {
      if (placeholder.startsWith("fields."))
        fields[placeholder.slice("fields.".length)] = code;
      else view[placeholder] = code;
      return code;
    },
    onDefinition: () =>
      fillText(
        template.text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"),
        view,
        template.path,
      ).trim(),
  };
}

/** The definition that a sibling leads to, as a Handlebars template. `request` is for a tool whose name no code has. */
export async function learnTemplate(
  request: CloneRequest,
  peers: Footprint[],
  style: Style,
): Promise<string> {
  const { sibling, spec } = request;
  const mark = words(spec.name).at(-1) ?? "";
  const placeholders: string[] = [];
  let definition = "";
  const onValue = (placeholder: string): string =>
    `${mark}Value${placeholders.push(placeholder) - 1}`;
  new Clone(
    { ...request, onValue, onDefinition: (code) => (definition = code) },
    peers,
    sibling.pieces.filter(({ role }) => role === "definition"),
    style,
  );
  const model =
    (sibling.pieceAround(sibling.definition) ?? sibling.pieces.at(-1))?.node ??
    sibling.definition;
  const code = (await formatLike(model, definition, style)).replaceAll(
    "{{",
    "\\{{",
  );
  const text = Object.entries(namesOf(spec.name)).reduce(
    (rest, [key, spelt]) => rest.replaceAll(spelt, `{{${key}}}`),
    code.replace(
      new RegExp(`${mark}Value(\\d+)`, "g"),
      (_all, index: string) => `{{${placeholders[Number(index)]}}}`,
    ),
  );
  // Three braces in a row would be another kind of placeholder.
  return `${headerFor(sibling)}\n${text.replace(/\{(?=\{\{)|(?<=\}\})(?=\})/g, "$& ")}\n`;
}
