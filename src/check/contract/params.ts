import { isUnknown } from "../../model/contract.js";
import { ignoreComment } from "../../model/finding.js";
import { isSecretName } from "../../model/name.js";
import { entriesOf, subschemasOf } from "../../model/schema-nodes.js";
import { quote } from "../../util/text.js";
import type { Hit, ToolRule } from "../tool-rule.js";

export const rootObject: ToolRule = {
  id: "root-object",
  severity: "error",
  reason: "One input that is not a plain object breaks every request.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const root = tool.inputSchema;
    if (!root) return [];
    const union = ["anyOf", "oneOf", "allOf"].find((word) => word in root);
    const mayBeObject =
      root.type === "object" ||
      (root.type === undefined && isUnknown(tool, "inputSchema"));
    if (mayBeObject && !union) return [];
    return [
      {
        at: "inputSchema",
        message: union
          ? `Its input has ${union} at the root.`
          : "Its input is not an object.",
        fix: "Make the input an object, and put this schema under one of its properties.",
      },
    ];
  },
};

export const paramKeyValid: ToolRule = {
  id: "param-key-valid",
  severity: "error",
  reason: "One illegal parameter name makes a provider refuse every request.",
  inspect: () => (tool) =>
    subschemasOf(tool.inputSchema).flatMap(({ key, path, schema }): Hit[] => {
      if (key === undefined || /^[A-Za-z_]\w{0,63}$/.test(key)) return [];
      const isLegal = /^[\w.-]{1,64}$/.test(key);
      // The refusals that users have reported are all of top-level keys.
      const isNested = path !== key;
      return [
        {
          at: schema,
          message: `The parameter name ${quote(path)} ${isNested ? "may be" : "is"} refused by ${isLegal ? "Vertex AI" : "providers"}.`,
          fix: `Rename it with at most 64 ASCII letters, digits or "_", starting with a letter.`,
          ...(isLegal && { severity: "warning", isAdvice: true }),
          isUnproven: isNested,
        },
      ];
    }),
};

export const noSecretParam: ToolRule = {
  id: "no-secret-param",
  severity: "error",
  reason:
    "A secret given as an argument passes through the model and its logs.",
  inspect: () => (tool) =>
    subschemasOf(tool.inputSchema)
      .filter(
        ({ key = "", schema }) =>
          isSecretName(key) && schema.type !== "boolean",
      )
      .map(({ path, schema }) => ({
        at: schema,
        message: `The parameter ${quote(path)} asks the model for a secret.`,
        fix: `Remove it, and read the secret from the environment. If the tool is there to set one, put above it: ${ignoreComment("no-secret-param", "<why>")}`,
      })),
};

const BARE = /^(user|data|value|item|object|info|param|arg)$/;

export const paramClear: ToolRule = {
  id: "param-clear",
  severity: "warning",
  reason: "A model has only a parameter's name and description to go by.",
  inspect: () => (tool) =>
    entriesOf(tool.inputSchema?.properties).flatMap(([key, schema]): Hit[] => {
      const { description, $ref } = schema;
      const isDescribed =
        typeof description === "string" && /\S/.test(description);
      const path = `inputSchema.properties.${key}`;
      if (
        !isDescribed &&
        !isUnknown(tool, path, `${path}.description`) &&
        $ref === undefined
      ) {
        return [
          {
            at: schema,
            message: `The parameter ${quote(key)} has no description.`,
            fix: 'Say what it means and give an example; in zod, with .describe("…").',
          },
        ];
      }
      if (!BARE.test(key)) return [];
      return [
        {
          at: schema,
          severity: "info",
          isAdvice: true,
          message: `The parameter name ${quote(key)} says little.`,
          fix: "Name what it holds, as user_id does.",
        },
      ];
    }),
};
