import { misfit } from "../../model/json-schema.js";
import { pathOfText } from "../../model/param-path.js";
import { invalid } from "../../util/errors.js";
import { objectOf, type Param, parseParam } from "./param.js";

/** Reads `--param` texts into top-level parameters, each holding its fields. `what` names them in an error. */
export function parseFields(texts: readonly string[], what: string): Param[] {
  const params = texts.map(parseParam);
  const repeated = params.find(
    ({ name }, at) => params.findIndex((each) => each.name === name) < at,
  );
  if (!repeated) return nest(params, 0, what);
  throw invalid(
    "duplicate_param",
    `The ${what} "${repeated.name}" is given twice.`,
    "Remove or rename one.",
  );
}

/** Groups fields that share their first `depth` parents by their next key. */
function nest(params: readonly Param[], depth: number, what: string): Param[] {
  const stepOf = ({ name }: Param) => pathOfText(name).slice(0, -1)[depth];
  const keyOf = ({ name }: Param): string =>
    pathOfText(name)[depth]?.name ?? "";

  return [...new Set(params.map(keyOf))].map((name) => {
    const group = params.filter((param) => keyOf(param) === name);
    const own = group.find((param) => !stepOf(param));
    const inner = group.filter(stepOf);
    const kindOf = (param: Param): string => {
      const { type, items } = param.schema;
      const step = stepOf(param);
      if (step) return step.isList ? "a list of objects" : "an object";
      if ((items?.type ?? type) !== "object")
        return items ? `a list of ${items.type}s` : `of type ${type}`;
      return items ? "a list of objects" : "an object";
    };
    const [first, ...others] = group as [Param, ...Param[]];
    const other = others.find((param) => kindOf(param) !== kindOf(first));
    if (other) {
      throw invalid(
        "invalid_param",
        `The ${what}s "${first.name}" and "${other.name}" clash: "${name}" cannot be both ${kindOf(first)} and ${kindOf(other)}.`,
        `For an object, write ${name}.field, and ${name}:object to describe it. For a list of objects, write ${name}[].field and ${name}:object[].`,
      );
    }
    if (inner.length === 0) return { ...first, name };

    const fields = nest(inner, depth + 1, what);
    const schema = {
      ...own?.schema,
      ...(inner.some((param) => stepOf(param)?.isList)
        ? { type: "array", items: objectOf(fields) }
        : objectOf(fields)),
    };
    if ("default" in schema && misfit(schema.default, schema)) {
      throw invalid(
        "invalid_param",
        `The default of "${own?.name}" does not fit its fields.`,
        "Give it every required field and no other, or leave it out.",
      );
    }
    const isRequired =
      own?.isRequired ?? fields.some((field) => field.isRequired);
    return { name, isRequired, schema };
  });
}
