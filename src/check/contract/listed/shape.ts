import {
  entriesOf,
  type Schema,
  subschemasOf,
  targetOf,
} from "../../../model/schema-nodes.js";
import { quote } from "../../../util/text.js";
import type { Hit, ToolRule } from "../../tool-rule.js";
import { asText, type ListedTool, subject } from "./listed-tool.js";

export function allowsType({ type }: Schema, wanted: string): boolean {
  return [type].flat().includes(wanted);
}

export const arrayItems: ToolRule<ListedTool> = {
  id: "array-items",
  severity: "error",
  reason: "Clients refuse an array that does not say what it holds.",
  inspect: () => (tool) =>
    subschemasOf(tool.inputSchema).flatMap(({ schema, path }): Hit[] => {
      if (!allowsType(schema, "array")) return [];
      if (schema.prefixItems) {
        return [
          {
            at: schema,
            severity: "warning",
            message: `${subject(path)} is a tuple, which draft-07 clients refuse.`,
            fix: "Use an object, or an array with minItems and maxItems.",
          },
        ];
      }
      if (schema.items !== undefined) return [];
      return [
        {
          at: schema,
          message: `${subject(path)} is an array with no items.`,
          fix: "Give its elements a schema; items: {} allows any.",
        },
      ];
    }),
};

export const noRef: ToolRule<ListedTool> = {
  id: "no-ref",
  severity: "warning",
  reason: "Some clients drop a tool whose schema has a $ref.",
  inspect: () => (tool) => {
    const [input = [], output = []] = [tool.inputSchema, tool.outputSchema].map(
      refsIn,
    );
    const broken = [...input, ...output].filter(({ resolves }) => !resolves);
    if (broken.length > 0) {
      return broken.map(({ schema, ref }) => ({
        at: schema,
        severity: "error",
        message: `The $ref ${quote(ref)} leads to nothing in its schema.`,
        fix: "Write the schema in place of the reference.",
      }));
    }
    return input.slice(0, 1).map(({ schema, path }) => ({
      at: schema,
      message: `${subject(path)} is a $ref${input.length > 1 ? `, one of ${input.length}` : ""}.`,
      fix: "Write the schema in place; cut a recursive one at a fixed depth.",
    }));
  },
};

function refsIn(
  root: Schema | undefined,
): { schema: Schema; path: string; ref: string; resolves: boolean }[] {
  const nodes = subschemasOf(root);
  const named = new Set(
    nodes.flatMap(({ schema }) => [schema.$id, `#${asText(schema.$anchor)}`]),
  );
  return nodes.flatMap(({ schema, path }) => {
    const ref = schema.$ref;
    if (typeof ref !== "string") return [];
    const resolves = named.has(ref) || targetOf(root, ref) !== undefined;
    return [{ schema, path, ref, resolves }];
  });
}

const MAX_PARAMETERS = 19;
const MAX_DEPTH = 3;

export const inputSimple: ToolRule<ListedTool> = {
  id: "input-simple",
  severity: "warning",
  reason: "Models make more mistakes with many or deeply nested parameters.",
  isAboutTool: true,
  inspect:
    () =>
    ({ inputSchema }) => {
      const { length } = entriesOf(inputSchema.properties);
      const deep = subschemasOf(inputSchema).find(
        ({ key, path }) =>
          key !== undefined && path.split(".").length > MAX_DEPTH + 1,
      );
      return [
        length > MAX_PARAMETERS && `It takes ${length} parameters.`,
        deep && `${subject(deep.path)} lies over ${MAX_DEPTH} objects deep.`,
      ].flatMap((message) =>
        message
          ? [
              {
                at: "inputSchema",
                message,
                fix: "Flatten the input, drop what is rarely used, or split the tool.",
              },
            ]
          : [],
      );
    },
};
