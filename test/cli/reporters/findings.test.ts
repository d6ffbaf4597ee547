import fs from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, it } from "vitest";
import { annotation } from "../../../src/cli/reporters/annotations.js";
import { toSarif } from "../../../src/cli/reporters/sarif.js";
import { mcpTool, serverOf } from "../../support/check.js";
import { makeRepo } from "../../support/list.js";
import { REPO } from "../../support/project.js";

const FILE = "src/my tools/[id].ts";
const twelve = (verb) =>
  Array.from({ length: 12 }, (_, n) => mcpTool(`${verb}_pets${n}`));
const repo = makeRepo({
  [FILE]: serverOf(...twelve("delete"), ...twelve("list")),
});

const HOSTILE = {
  rule: "name-valid",
  severity: "error",
  tool: "a\n::error::b",
  message: "See [here](https://zoo.invalid), {0} and 100%0A.",
  fix: "Rename it.",
};

it("writes SARIF that the format's own schema accepts", async () => {
  const schema = fs.readFileSync(
    join(
      REPO,
      "node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json",
    ),
    "utf8",
  );
  const isValid = addFormats(
    new Ajv({ strict: false, unicodeRegExp: false }),
  ).compile(JSON.parse(schema));
  const { stdout, status } = await repo.cli("check", "--format", "sarif");
  const log = JSON.parse(stdout);
  for (const each of [
    log,
    toSarif([HOSTILE], repo.root),
    toSarif([], repo.root),
  ])
    expect(isValid(each) || isValid.errors).toBe(true);
  expect(isValid({ ...log, version: "2" })).toBe(false);

  const [{ results }] = log.runs;
  expect([status, results.length, results.at(-1).level]).toEqual([
    1,
    24,
    "note",
  ]);
  expect(results[0]).toMatchObject({
    ruleId: "safety-consistent",
    level: "error",
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: "src/my%20tools/%5Bid%5D.ts" },
          region: { startLine: 7 },
        },
      },
    ],
  });
});

it("keeps others' text from becoming a link, a placeholder or a command", () => {
  expect(toSarif([HOSTILE], ".").runs[0].results[0].message.text).toBe(
    String.raw`a\n::error::b: See \[here\](https://zoo.invalid), {{0}} and 100%0A. Fix: Rename it.`,
  );
  expect(annotation(HOSTILE, undefined)).toBe(
    String.raw`::error title=name-valid::a\n::error::b: See [here](https://zoo.invalid), {0} and 100%250A. (name-valid)%0AFix: Rename it.`,
  );
});

it("puts every error's place in GitHub's log, and only a rule's first notes", async () => {
  const { stdout } = await repo.cli("check", "--format", "github");
  expect(
    stdout.match(/^::error .*?::src\/my tools\/\[id\]\.ts:\d+: delete_/gm),
  ).toHaveLength(12);
  expect(stdout.match(/^::notice /gm)).toHaveLength(3);
  expect(stdout).toContain(
    "24 tools: 12 errors, 12 notes. check --all shows every note.",
  );
});
