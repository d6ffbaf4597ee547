import type { PlacementOptions } from "../../importers/flags/options.js";
import type { Argument, ContextArgument } from "../../model/function-call.js";
import type { Project } from "../../project/project.js";
import { anchorOf, slotsOf } from "../../typescript/edit/register.js";
import {
  type ContextField,
  contextType,
} from "../../typescript/sites/context-type.js";
import {
  contextDeclaration,
  suggestContext,
} from "../../typescript/sites/context.js";
import { lineOf } from "../../typescript/syntax/span.js";
import { invalid, type UserError } from "../../util/errors.js";
import { oneOf, quote } from "../../util/text.js";
import type { FrameworkTarget } from "./target.js";

/** A function's parameter that the app gives. */
export type AppParameter = Argument & ContextArgument;

export interface ToolContext {
  fields: ContextField[];
  /** Those that the registry's file has yet to import. */
  toImport: AppParameter[];
  notes: string[];
}

/** Checks `--context` against the registration's scope, and finds each object's type. */
export function readContext(
  project: Project,
  { sites }: FrameworkTarget,
  { context = [], register }: PlacementOptions,
  parameters: readonly AppParameter[],
): ToolContext {
  const site = sites.length === 1 ? sites[0] : undefined;
  const slot = site && slotsOf(site).at(-1);
  const toImport: AppParameter[] = [];
  const fields = context.map((given, index) => {
    const name = given.replace(/^this\./, "");
    if (
      !/^[A-Za-z_$][\w$]*$/.test(name) ||
      context.findIndex((each) => each.replace(/^this\./, "") === name) < index
    ) {
      throw invalid(
        "invalid_context",
        `--context ${quote(given)} is not a name, or is given twice.`,
        "Name a variable, such as db or this.db.",
      );
    }
    const parameter = parameters.find(({ variable }) => variable === given);
    const declaration = slot && contextDeclaration(anchorOf(slot), given);
    // With no single site, the refusal that follows is the more useful one.
    if (!declaration && register !== false && (slot || sites.length === 0)) {
      const where = slot ? `at ${lineOf(anchorOf(slot))}` : "in a new registry";
      const known = site ? suggestContext(project, site) : [];
      if (parameter?.exported) toImport.push(parameter);
      else if (parameter) throw missingContext(parameter, where);
      else
        throw invalid(
          "invalid_context",
          `--context ${given} is not in scope ${where}.`,
          known.length > 0
            ? oneOf(given, known)
            : "Declare or import it where tools are registered, or leave the flag out.",
        );
    }
    const type =
      parameter?.type ??
      (site && declaration && contextType(project, site, declaration, name));
    return { name, type };
  });
  return {
    fields: fields.map(({ name, type }) => ({
      name,
      type: type ?? { code: "unknown", imports: [] },
    })),
    toImport,
    notes: [
      ...toImport.flatMap(importedNote),
      ...fields
        .filter(({ type }) => !type)
        .map(
          ({ name }) =>
            `The type of ${name} cannot be imported, so it is unknown. Write it in the tool's Context.`,
        ),
    ],
  };
}

export function missingContext(
  { name, variable, typeText }: AppParameter,
  where: string,
): UserError {
  return invalid(
    "invalid_context",
    `${name} is ${typeText}, which your app must give, and no ${variable} is in scope ${where}.`,
    "Declare or import it there, or name the variable that holds it with --context. If the model is to give it, export a function that takes JSON and calls this one.",
  );
}

export function importedNote({ name, exported }: AppParameter): string[] {
  return exported && "file" in exported.from
    ? [`${name} is the ${exported.name} that ${exported.from.file} exports.`]
    : [];
}
