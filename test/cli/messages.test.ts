import { describe, expect, it } from "vitest";
import { ruleLines } from "../../src/cli/reporters/findings.js";
import { wrapped } from "../../src/cli/reporters/wrap.js";
import { init } from "../../src/commands/init.js";
import { remove } from "../../src/commands/remove.js";
import { sync } from "../../src/commands/sync.js";
import { GET, shop } from "../support/shop.js";

it.each([
  [{ name: "stock_delete_note", destructive: false }, ["warning"]],
  [{ name: "stock_create_note", readOnly: true }, ["warning"]],
  [{ name: "stock_reset_view", destructive: false }, []],
])("check is no more than wary of add's override %j", async (tool, wanted) => {
  const project = await shop();
  await project.add(tool);
  const { ok, findings } = await project.check();
  expect(ok).toBe(true);
  expect(
    findings
      .filter(({ rule }) => rule === "safety-consistent")
      .map(({ severity }) => severity),
  ).toEqual(wanted);
});

it.each(["ci", "skill"])(
  "init --%s says when it needs a published release",
  async (flag) => {
    const project = await shop();
    const notes = async () =>
      (await init({ [flag]: true, force: true, cwd: project.root })).warnings;
    expect(await notes()).toEqual([expect.stringContaining("is published")]);
    project.edit("package.json", '"vitest"', '"create-agent-tool": "1", $&');
    expect(await notes()).toEqual([]);
  },
);

it("remove names the tracked prompts and data that still mention the tool", async () => {
  const project = await shop();
  project.configure({ catalog: "TOOLS.md" });
  await sync({ cwd: project.root });
  project.write("prompts/é system.md", "Call stock_get_price first.");
  project.write("allow.yaml", "- mcp__shop__stock_get_price");
  project.write("other.json", '["stock_get_price_history"]');
  project.stage();
  project.write("untracked.txt", "stock_get_price");
  const { warnings } = await remove("stock_get_price", { cwd: project.root });
  expect(warnings).toEqual([
    "allow.yaml still mentions stock_get_price.",
    "prompts/é system.md still mentions stock_get_price.",
  ]);
});

describe("on a narrow terminal", () => {
  it("a finding breaks between words, and info reads as note", () => {
    const message = "The parameter has no description, so a model must guess.";
    const finding = { rule: "r", severity: "info", message, fix: "Add one." };
    expect(ruleLines([finding]).flatMap((each) => wrapped(each, 40))).toEqual([
      "note  r",
      "  The parameter has no description, so a",
      "    model must guess.",
      "    fix: Add one.",
      "",
    ]);
  });
});

it("name-valid allows a leading _, and says so", async () => {
  const project = await shop();
  project.edit(GET, '"stock_get_price"', '"_get_price"');
  expect(await project.findings()).toEqual([]);
  project.edit(GET, '"_get_price"', '"1_get_price"');
  const [{ fix }] = (await project.check()).findings;
  expect(fix).toContain('starting with a letter or "_"');
});

it("check reports a misspelt rule, and knows those of audit", async () => {
  const project = await shop();
  const ids = ["feild-order", "gemini-subset", "tool-budget", "tool-loads"];
  project.configure({
    rules: Object.fromEntries(ids.map((id) => [id, "off"])),
  });
  expect((await project.check()).findings).toMatchObject([
    { rule: "rule-unknown", fix: "Did you mean field-order?" },
  ]);
});

it.each(["", ":", " it is fine"])(
  "check says that an ignore comment ending in %j needs a reason",
  async (end) => {
    const project = await shop();
    project.edit(
      GET,
      "symbol:",
      `// agent-tool-ignore no-secret-param${end}\npassword:`,
    );
    const [{ fix }] = (await project.check()).findings;
    expect(fix).toContain("line 5 silences nothing without a reason");
  },
);

it("the catalog shows the types that source shows", async () => {
  const project = await shop();
  project.edit(
    GET,
    "symbol:",
    'a: z.array(z.enum(["x"])), b: z.number().int().optional(), c: made(), symbol:',
  );
  project.configure({ catalog: "TOOLS.md" });
  await sync({ cwd: project.root });
  expect(project.read("TOOLS.md")).toContain(
    "`a: enum[]`, `b?: integer`, `c`, `symbol: string`",
  );
});
