import { exampleIn } from "../../importers/flags/examples.js";
import {
  PARAM_TYPES,
  parseParam,
  pathOf,
  readValue,
} from "../../importers/flags/param.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { askChoice, askText } from "./ask.js";

/**
 * Asks for fields until a blank name, and returns them as `--param` takes them.
 * `check` throws for a list that the tool could not have.
 */
export async function askFields(
  noun: "Parameter" | "Returned field",
  check: (fields: string[]) => unknown,
): Promise<string[]> {
  const fields: string[] = [];
  for (;;) {
    const answer = await askText({
      message: `${noun} ${fields.length + 1}: name (end it with ? if optional)`,
      placeholder: fields.length === 0 ? "Enter for none" : "Enter when done",
      isOptional: true,
      check(text) {
        pathOf(text.trim().replace(/\?$/, ""));
        check([...fields, `${text.trim()}:string`]);
      },
    });
    if (!answer) return fields;
    fields.push(await askField(answer.trim(), noun === "Parameter"));
  }
}

async function askField(name: string, isInput: boolean): Promise<string> {
  const bare = name.replace(/\?$/, "");
  let head = `${name}:${await askType(bare)}`;
  const { schema } = parseParam(head);
  const askValue = async (message: string): Promise<unknown> => {
    const check = (text: string): void => {
      if (readValue(text, schema) !== undefined) return;
      const form = schema.items
        ? "a JSON list of that type"
        : `a valid ${schema.enum ? "choice" : (schema.format ?? schema.type)}`;
      throw invalid("invalid_param", `${quote(text)} is not ${form}.`, "");
    };
    const text = await askText({
      message,
      placeholder: "Enter to skip",
      isOptional: true,
      check,
    });
    return text ? readValue(text, schema) : undefined;
  };

  const fallback =
    isInput && name !== bare
      ? await askValue(`Default for ${bare}`)
      : undefined;
  if (fallback !== undefined) head += `=${JSON.stringify(fallback)}`;
  let description = await askText({
    message: `Describe ${bare} for the model`,
    isOptional: true,
  });
  const needsExample =
    isInput &&
    !schema.enum &&
    schema.type !== "boolean" &&
    !/\be\.g\./i.test(description);
  const example = needsExample
    ? await askValue(`Example value for ${bare}`)
    : undefined;
  if (example !== undefined)
    description = withExample(description, example, schema);
  return description ? `${head}:${description}` : head;
}

/** In the description, the example reaches the model and the equivalent command. */
function withExample(
  description: string,
  example: unknown,
  schema: object,
): string {
  const lead = description
    ? `${description.replace(/[.\s]+$/, "")}, e.g. `
    : "e.g. ";
  const plain = `${lead}'${String(example)}'`;
  return exampleIn({ ...schema, description: plain }) === example &&
    typeof example === "string"
    ? plain
    : lead + JSON.stringify(example);
}

async function askType(name: string): Promise<string> {
  const scalars = [...Object.keys(PARAM_TYPES), "enum"].map((value) => ({
    value,
  }));
  const picked = await askChoice(`Type of ${name}`, [
    ...scalars,
    { value: "list", label: "list of…" },
  ]);
  const isList = picked === "list";
  const type = isList
    ? await askChoice(`${name} is a list of`, scalars)
    : picked;
  const suffix = isList ? "[]" : "";
  if (type !== "enum") return type + suffix;
  const asEnum = (text: string): string =>
    `enum(${text
      .split(/[,|]/)
      .map((each) => each.trim())
      .join("|")})`;
  const choices = await askText({
    message: `Choices for ${name}, separated by commas`,
    check: (text) => parseParam(`${name}:${asEnum(text)}`),
  });
  return asEnum(choices) + suffix;
}
