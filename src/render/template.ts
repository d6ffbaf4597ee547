import Handlebars from "handlebars";
import { readAsset } from "../assets.js";
import { formatCode } from "./format.js";
import { literal } from "./literal.js";
import type { Style } from "./style.js";

const engine = Handlebars.create();
engine.registerHelper("literal", (value: unknown) => literal(value));

const compiled = new Map<string, Handlebars.TemplateDelegate>();

export function fill(name: string, view: object): string {
  let template = compiled.get(name);
  if (!template) {
    // The output is code, not HTML: `literal` does the escaping.
    template = engine.compile(readAsset(`templates/${name}.hbs`), {
      noEscape: true,
      strict: true,
    });
    compiled.set(name, template);
  }
  return template(view);
}

/** A whole source file: handlebars, then prettier. */
export function renderSource(
  name: string,
  view: object,
  style: Style,
): Promise<string> {
  return formatCode(style.header + fill(name, view), style.format);
}
