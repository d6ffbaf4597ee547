import { describe, expect, it } from "vitest";
import { verdictOn } from "../../support/check.js";
import { DELETE, GET, GET_TEST, REGISTRY, shop } from "../../support/shop.js";

const BODY = "return input;";
const CAP = /maxResultChars: [\d_]+/;
const ENTRY = "  stockGetPriceTool,\n";
const examples = (input) => `examples: [{ input: ${input} }], isReadOnly`;

async function edited(file, from, to) {
  const project = await shop();
  project.edit(file, from, to);
  return project;
}

describe("a guarded tool that cannot work", () => {
  it.each([
    [BODY, 'throw new Error("TODO");', "warning not-implemented"],
    [BODY, "throw new Error();", "warning not-implemented"],
    [BODY, "// later", "warning not-implemented"],
    [BODY, 'return "TODO";', "warning not-implemented"],
    [
      BODY,
      'await warm(); throw new Error("Not yet implemented");',
      "warning not-implemented",
    ],
    [
      BODY,
      'if (input.symbol) return input; throw new Error("TODO: funds");',
      "",
    ],
    [BODY, 'return "No todo is due.";', ""],
    ["Get the latest price of one stock.", " ", "warning description-useful"],
    [CAP, "maxResultChars: 0", "error limit-valid"],
    [CAP, "maxResultChars: 100, timeoutMs: -1", "error limit-valid"],
    ["isReadOnly", examples('{ ticker: "A" }'), "error examples-valid"],
    ["isReadOnly", examples("{ symbol: 1 }"), "error examples-valid"],
    [
      "isReadOnly",
      examples('{ symbol: "A", gone: 1 }'),
      "error examples-valid",
    ],
    ["isReadOnly", examples('{ symbol: "A" }'), ""],
    ["isReadOnly", examples("{ symbol: pick() }"), ""],
  ])("%s becomes %s: %s", async (from, to, expected) => {
    expect(await verdictOn(await edited(GET, from, to))).toEqual(
      expected ? [`${expected} stock_get_price`] : [],
    );
  });

  it("is a delete that may run beside other calls", async () => {
    const project = await edited(
      DELETE,
      "isConcurrencySafe: false",
      "isConcurrencySafe: true",
    );
    expect(await verdictOn(project)).toEqual([
      "warning safety-consistent stock_delete_alert",
    ]);
  });

  it.each([
    [/\bdescribe\(/, "describe.skip(", true],
    [/\bdescribe\(/, "xdescribe(", true],
    [/\bit\(/g, "it.skip(", true],
    [/^/gm, "// ", true],
    [/^(?!import)/gm, "// ", true],
    [/\bdescribe\(/, "describe.todo(", true],
    [/\bdescribe\(/, "describe.skipIf(process.env.CI)(", false],
    [/$/, 'it.todo("pages");', false],
  ])("has no test once %s becomes %s: %s", async (from, to, isMissing) => {
    expect(await verdictOn(await edited(GET_TEST, from, to))).toEqual(
      isMissing ? ["error test-missing stock_get_price"] : [],
    );
  });

  it.each([
    ["const disabled = [stockGetPriceTool];", true],
    [
      "export const disabled = { stock_get_price: toAiSdk(stockGetPriceTool) };",
      true,
    ],
    [
      "const off = [stockGetPriceTool]; console.log(off.length, [...off]);",
      true,
    ],
    ['console.error("off", stockGetPriceTool);', true],
    ["function unused() { mount(stockGetPriceTool); }", true],
    ["const more = [stockGetPriceTool]; more.forEach(mount);", false],
    ["const more = [stockGetPriceTool]; console.log(mount(more));", false],
  ])("is unregistered after %s: %s", async (use, isUnregistered) => {
    const project = await edited(REGISTRY, ENTRY, "");
    project.append(REGISTRY, use);
    expect(await verdictOn(project)).toEqual(
      isUnregistered ? ["error tool-unregistered stock_get_price"] : [],
    );
  });

  it("still passes --strict under a config from before these rules", async () => {
    const project = await edited(GET, BODY, 'throw new Error("TODO");');
    project.edit(GET, CAP, "maxResultChars: 0");
    project.edit(GET, "Get the latest price of one stock.", "");
    project.edit(GET_TEST, /\bdescribe\(/, "describe.skip(");
    project.edit(REGISTRY, ENTRY, "");
    project.append(REGISTRY, "const disabled = [stockGetPriceTool];");
    project.edit(DELETE, "isConcurrencySafe: false", "isConcurrencySafe: true");
    project.configure({ ruleset: undefined });
    expect(await project.check({ strict: true })).toMatchObject({
      ok: true,
      findings: { length: 7 },
    });
  });
});

describe("an approve option", () => {
  const TOOL = "warning approval-trusted stock_delete_alert";
  const entry = (tool, options) =>
    `registerMcpTool(server, ${tool}, ${options});`;

  it.each([
    [entry("stockDeleteAlertTool", "{ approve: () => true }"), [TOOL]],
    [
      entry(
        "stockDeleteAlertTool",
        "{ async approve() { console.log(1); return true; } }",
      ),
      [TOOL],
    ],
    [
      `const yes = { approve: () => Promise.resolve(true) }; ${entry("stockDeleteAlertTool", "yes")}`,
      [TOOL],
    ],
    [
      "registry.run(name, input, { approve: async () => true });",
      ["warning approval-trusted"],
    ],
    [
      entry("stockDeleteAlertTool", "{ approve: (_, { id }) => id === mine }"),
      [],
    ],
    [
      entry(
        "stockDeleteAlertTool",
        "{ approve() { mustBeAdmin(); return true; } }",
      ),
      [],
    ],
    [entry("stockGetPriceTool", "{ approve: () => true }"), []],
  ])("in %s is %j", async (code, expected) => {
    const project = await shop();
    project.append(REGISTRY, code);
    expect(await verdictOn(project)).toEqual(expected);
  });
});
