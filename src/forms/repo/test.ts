import { isTypeScript } from "../../project/files.js";
import { formatCode } from "../../typescript/style/format.js";
import { specifier } from "../../typescript/style/specifier.js";
import type { Style } from "../../typescript/style/style.js";
import type { Pin, Reach } from "../../typescript/testing/reach.js";
import type { Runner } from "../../typescript/testing/test-runner.js";
import { append } from "../../util/collections.js";
import { literal, propertyKey } from "../../util/literal.js";
import { fill } from "../../util/template.js";

export interface RepoTestPlace {
  file: string;
  toolFile: string;
  runner: Runner;
  /** The repo writes `test(…)`, with no `describe` around it. */
  isFlat: boolean;
}

/** A test that pins a tool's name and flags. */
export function renderRepoTest(
  name: string,
  reach: Reach,
  { file, toolFile, runner, isFlat }: RepoTestPlace,
  style: Style,
): Promise<string> {
  const { identifier, isDefault, isCommonJs, setUp, pins } = reach;
  const usesAssert = runner.id === "node" || runner.id === "mocha";
  const importOf = (names: string, from: string): string =>
    isCommonJs
      ? `const ${names} = require(${literal(from)});`
      : `import ${names} from ${literal(from)};`;
  const packages = [
    ...(usesAssert ? [importOf("assert", "node:assert/strict")] : []),
    ...(runner.module
      ? [
          importOf(
            `{ ${[...(isFlat ? ["test"] : ["describe", "it"]), ...(usesAssert ? [] : ["expect"])].sort().join(", ")} }`,
            runner.module,
          ),
        ]
      : []),
  ];
  const title = `keeps its ${pins[0]?.path[0] === "description" ? "description" : "name"}${pins.length > 1 ? " and its safety flags" : ""}`;
  const view = {
    name,
    title,
    isFlat,
    flatTitle: `${name} ${title}`,
    imports: [
      ...packages,
      ...(packages.length > 0 ? [""] : []),
      importOf(
        isDefault ? identifier : `{ ${identifier} }`,
        specifier(file, toolFile, isCommonJs ? { importExtension: "" } : style),
      ),
    ],
    setUp,
    checks: checksOf(reach, usesAssert, isTypeScript(file)),
  };
  return formatCode(style.header + fill("repo-test", view), style.format);
}

function checksOf(
  { subject, isList, pins }: Reach,
  usesAssert: boolean,
  isTyped: boolean,
): string[] {
  const plain = (code: string): string => code;
  if (isList && !usesAssert)
    return [
      `expect(${subject}).toContainEqual(${nested(pins, literal, (code) => `expect.objectContaining(${code})`)});`,
    ];
  const groups = new Map<string, Pin[]>();
  for (const pin of pins) {
    const [first = "", ...rest] = pin.path;
    // A call's arguments are checked one by one.
    if (/^\d/.test(first))
      append(groups, `${subject}[${first}]`, { ...pin, path: rest });
    else append(groups, subject, pin);
  }
  return [...groups].flatMap(([code, own]) => {
    const [first] = own;
    if (!usesAssert)
      return own.length === 1 && first && first.path.length < 2
        ? `expect(${[code, ...first.path].join(".")}).toBe(${literal(first.value)});`
        : `expect(${code}).toMatchObject(${nested(own, literal, plain)});`;
    if (first?.path.length === 0)
      return `assert.equal(${code}, ${literal(first.value)});`;
    // The declared type may make these fields optional, or have none.
    const type = nested(own, () => "unknown", plain);
    const needsCast =
      isTyped &&
      (isList || code !== subject || own.some(({ path }) => path.length > 1));
    const cast = needsCast ? `(${code} as ${type}${isList ? "[]" : ""})` : code;
    const value = isList
      ? `${cast}.find((each) => each.${first?.path.join("?.")} === ${literal(first?.value)})`
      : cast;
    const name = value === code ? code : "found";
    return [
      ...(name === code ? [] : [`const found = ${value};`]),
      ...own.map(
        (pin) =>
          `assert.equal(${name}${isList ? "?." : "."}${pin.path.join(".")}, ${literal(pin.value)});`,
      ),
    ];
  });
}

function nested(
  pins: readonly Pin[],
  write: (value: unknown) => string,
  around: (code: string) => string,
): string {
  const byKey = new Map<string, Pin[]>();
  for (const {
    path: [key = "", ...path],
    value,
  } of pins)
    append(byKey, key, { path, value });
  const members = [...byKey].map(
    ([key, own]) =>
      `${propertyKey(key)}: ${own[0]?.path.length === 0 ? write(own[0].value) : nested(own, write, around)}`,
  );
  return around(`{ ${members.join(", ")} }`);
}
