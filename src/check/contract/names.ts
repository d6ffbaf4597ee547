import type { Contract } from "../../model/contract.js";
import { MAX_NAME_LENGTH } from "../../model/name.js";
import { quote } from "../../util/text.js";
import { exactName, type ToolRule } from "../tool-rule.js";

export const nameValid: ToolRule = {
  id: "name-valid",
  severity: "error",
  reason: "Providers refuse a request that holds a tool with such a name.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const name = exactName(tool);
    const problem = name === undefined ? undefined : nameProblem(name);
    if (name === undefined || problem === undefined) return [];
    return [
      {
        message: `The name ${quote(name)} ${problem}.`,
        fix: `Rename it with at most ${MAX_NAME_LENGTH} ASCII letters, digits, "_" or "-", starting with a letter or "_".`,
      },
    ];
  },
};

function nameProblem(name: string): string | undefined {
  const illegal = /[^\w-]/u.exec(name)?.[0];
  if (illegal !== undefined) return `holds ${quote(illegal)}`;
  if (!/^[A-Za-z_]/.test(name)) return 'does not start with a letter or "_"';
  return name.length > MAX_NAME_LENGTH
    ? `has ${name.length} characters`
    : undefined;
}

export const nameUnique: ToolRule = {
  id: "name-unique",
  severity: "error",
  reason: "One repeated name makes a provider refuse the whole request.",
  isAboutTool: true,
  inspect(all) {
    const firsts = new Map<string | undefined, Contract>(
      all.toReversed().map((tool) => [tool.name, tool]),
    );
    return (tool) => {
      const first = firsts.get(tool.name);
      if (tool.name === undefined || first === tool) return [];
      const where = first?.source ? `, in ${first.source.definition.file}` : "";
      return [
        {
          message: `Another tool is also named ${quote(tool.name)}${where}.`,
          fix: "Rename or remove one of them.",
        },
      ];
    };
  },
};
