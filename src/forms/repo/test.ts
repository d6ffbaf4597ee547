import { isTypeScript } from "../../project/files.js";
import { formatCode } from "../../typescript/style/format.js";
import { specifier } from "../../typescript/style/specifier.js";
import type { Style } from "../../typescript/style/style.js";
import type { Pin, Reach } from "../../typescript/testing/reach.js";
import type { Runner } from "../../typescript/testing/test-runner.js";
import { append } from "../../util/collections.js";
import { literal, propertyKey } from "../../util/literal.js";
import { fill } from "../../util/template.js";

/** A test that pins a tool's name and flags. */
export function renderRepoTest(
  name: string,
  reach: Reach,
  {
    file,
    toolFile,
    runner,
  }: { file: string; toolFile: string; runner: Runner },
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
            usesAssert ? "{ describe, it }" : "{ describe, expect, it }",
            runner.module,
          ),
        ]
      : []),
  ];
  const view = {
    name,
    title: `keeps its ${pins[0]?.path[0] === "description" ? "description" : "name"}${pins.length > 1 ? " and its safety flags" : ""}`,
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
  { subject, isOptional, pins }: Reach,
  usesAssert: boolean,
  isTyped: boolean,
): string[] {
  const isArguments = /^\d/.test(pins[0]?.path[0] ?? "");
  const access = (path: string[]): string =>
    path.reduce(
      (code, key, at) =>
        /^\d/.test(key)
          ? `${code}[${key}]`
          : `${code}${isOptional && at === 0 ? "?" : ""}.${key}`,
      subject,
    );
  // Arguments have no type to read a member of.
  const groups = new Map<string, Pin[]>();
  for (const pin of pins) {
    const depth = isArguments && (isTyped || !usesAssert) ? 1 : pin.path.length;
    append(groups, access(pin.path.slice(0, depth)), {
      ...pin,
      path: pin.path.slice(depth),
    });
  }
  return [...groups].flatMap(([code, own]) => {
    if (own[0]?.path.length === 0)
      return usesAssert
        ? `assert.equal(${code}, ${literal(own[0].value)});`
        : `expect(${code}).toBe(${literal(own[0].value)});`;
    if (!usesAssert)
      return `expect(${code}).toMatchObject(${nested(own, literal)});`;
    return own.map(
      ({ path, value }) =>
        `assert.equal((${code} as ${nested([{ path, value }], () => "unknown")}).${path.join(".")}, ${literal(value)});`,
    );
  });
}

function nested(
  pins: readonly Pin[],
  write: (value: unknown) => string,
): string {
  const byKey = new Map<string, Pin[]>();
  for (const {
    path: [key = "", ...path],
    value,
  } of pins)
    append(byKey, key, { path, value });
  const members = [...byKey].map(
    ([key, own]) =>
      `${propertyKey(key)}: ${own[0]?.path.length === 0 ? write(own[0].value) : nested(own, write)}`,
  );
  return `{ ${members.join(", ")} }`;
}
