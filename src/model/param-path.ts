import { isRecord } from "../util/json.js";
import { entriesOf, type Schema } from "./schema-nodes.js";

/** One name of `attachments[].url`. */
export interface PathStep {
  name: string;
  /** The next step is a field of its items. */
  isList: boolean;
}

export function textOfPath(path: readonly PathStep[]): string {
  return path.map(({ name, isList }) => name + (isList ? "[]" : "")).join(".");
}

export function pathOfText(text: string): PathStep[] {
  return text.split(".").map((step) => ({
    name: step.replace(/\[\]$/, ""),
    isList: step.endsWith("[]"),
  }));
}

/** Every parameter of a schema, as `--param` names it. */
export function pathsIn(parent: Schema | undefined): string[] {
  return entriesOf(parent?.properties).flatMap(([name, schema]) => [
    name,
    ...(isRecord(schema.items)
      ? pathsIn(schema.items).map((each) => `${name}[].${each}`)
      : pathsIn(schema).map((each) => `${name}.${each}`)),
  ]);
}

export interface FoundParam {
  schema: Schema;
  isRequired: boolean;
  /** The keywords that lead to it. */
  pointer: string;
}

/** The parameter that a path names, below the schema at `pointer`. */
export function paramAt(
  parent: Schema | undefined,
  [step, ...rest]: readonly PathStep[],
  pointer: string,
): FoundParam | undefined {
  const [, schema] =
    entriesOf(parent?.properties).find(([key]) => key === step?.name) ?? [];
  if (!step || !schema) return undefined;
  const own = `${pointer}.properties.${step.name}`;
  if (rest.length === 0)
    return {
      schema,
      isRequired: [parent?.required].flat().includes(step.name),
      pointer: own,
    };
  if (!step.isList) return paramAt(schema, rest, own);
  return isRecord(schema.items)
    ? paramAt(schema.items, rest, `${own}.items`)
    : undefined;
}

/** What `--param` can say of a type, the same in every notation. Taking null is no part of it. */
export function typeKeyOf(schema: Schema): string {
  const branches = [schema.anyOf ?? schema]
    .flat()
    .filter(isRecord)
    .filter(({ type }) => type !== "null");
  const choices = branches
    .flatMap((each) => [each.enum ?? each.const ?? []].flat())
    .filter((each) => each !== null);
  if (choices.length > 0) return JSON.stringify(choices);
  return branches
    .map(({ type, format, items }) =>
      JSON.stringify([
        [type].flat().filter((each) => each !== "null"),
        format,
        isRecord(items) && typeKeyOf(items),
      ]),
    )
    .join();
}

export function takesNull({ type, anyOf }: Schema): boolean {
  return (
    [type].flat().includes("null") ||
    [anyOf].flat().filter(isRecord).some(takesNull)
  );
}
