import { Node } from "ts-morph";
import type { Effect } from "../../model/effects.js";
import {
  type Call,
  constantOf,
  GLOBAL_MODULE,
  type Opaque,
  optionsOf,
  textIn,
  type Value,
} from "../values/value.js";
import {
  HTTP_METHODS,
  LIBRARIES,
  SENDS_REQUEST,
  SENDS_STATEMENT,
  STATEMENTS,
} from "./known.js";

export interface Evidence {
  kind: Effect["kind"];
  label: string;
}

export function evidenceOf(
  callee: Opaque,
  names: string[],
  { args, node }: Call,
): Evidence | undefined {
  const name =
    callee.steps.findLast((step) => typeof step === "string") ??
    names.at(-1) ??
    "";
  const label = names.slice(-3).join(".");
  const module =
    callee.module === GLOBAL_MODULE
      ? String(callee.steps[0])
      : callee.module?.replace(/^node:/, "");
  for (const library of LIBRARIES.filter(({ modules }) =>
    modules.test(module ?? ""),
  ))
    for (const kind of ["deletes", "writes", "executes"] as const)
      if (library[kind]?.test(name)) return { kind, label };
  if (SENDS_REQUEST.test(label))
    for (const arg of args) {
      const value = arg();
      const method: Value | undefined =
        value.kind === "object" ? value.members.get("method")?.get() : value;
      for (const each of method ? optionsOf(method) : []) {
        const word = String(constantOf(each)).toUpperCase();
        const kind = HTTP_METHODS[word];
        if (kind) return { kind, label: `${label} ${word}` };
      }
    }
  if (SENDS_STATEMENT.test(name) || Node.isTaggedTemplateExpression(node))
    for (const [kind, pattern] of STATEMENTS) {
      const found = pattern.exec(textIn(args[0]?.())?.value ?? "")?.[1];
      if (found) return { kind, label: `${label} ${found.toUpperCase()}` };
    }
  return undefined;
}
