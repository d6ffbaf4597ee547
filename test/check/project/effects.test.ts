import { describe, expect, it } from "vitest";
import { EFFECT_RULES } from "../../../src/check/project/effects.js";
import { check } from "../../../src/commands/check.js";
import { makeServer, registration } from "../../support/effects.js";
import { makeToolProject, toolFile } from "../../support/tool-project.js";

const IDS = Object.values(EFFECT_RULES).map(({ id }) => id);
const FS = `import fs from "node:fs/promises";`;

async function findingsIn({ root }) {
  const { findings } = await check({ cwd: root });
  return findings.filter(({ rule }) => IDS.includes(rule));
}

describe("flags against code", () => {
  it("fails a read-only tool that deletes, with the chain of calls", async () => {
    const repo = makeServer(
      `import { close } from "./api.js"; ${registration("zoo_get_pen", "({ id }) => close(id)", "readOnlyHint: true")}`,
      {
        "src/api.ts": `const call = (method, path) => fetch(path, { method });\nexport const close = (id) => call("DELETE", id);`,
      },
    );
    expect(await findingsIn(repo)).toMatchObject([
      {
        rule: "read-only-writes",
        severity: "error",
        tool: "zoo_get_pen",
        file: "src/server.ts",
        message: expect.stringContaining(
          "deletes at src/api.ts:1: close → call → fetch DELETE.",
        ),
      },
    ]);
  });

  it.each([
    ['fetch(url, { method: "DELETE" })', "fetch DELETE"],
    ["fs.rm(url)", "fs.rm"],
  ])("finds %s in a guarded tool", async (call, evidence) => {
    const project = makeToolProject({
      "src/tools/get.ts": toolFile(
        "shop_get_item",
        `async call({ url }) { await ${call}; },`,
        FS,
      ),
    });
    expect(await findingsIn(project)).toMatchObject([
      { rule: "read-only-writes", message: expect.stringContaining(evidence) },
    ]);
  });

  it("holds each flag against the kind that it denies", async () => {
    const tools = [
      ["a", "fs.writeFile", "readOnlyHint: true"],
      ["b", "spawn", "readOnlyHint: true"],
      ["c", "fs.rm", "readOnlyHint: false, destructiveHint: false"],
      ["d", "fs.writeFile", "destructiveHint: false"],
      ["e", "fs.rm", "destructiveHint: true"],
      ["f", "fs.rm", ""],
      [
        "g",
        "fs.rm",
        "readOnlyHint: Boolean(process.env.SAFE), destructiveHint: !process.env.SAFE",
      ],
    ].map(([name, call, hints]) =>
      registration(name, `({ id }) => ${call}(id)`, hints),
    );
    const findings = await findingsIn(
      makeServer(
        `${FS} import { spawn } from "node:child_process"; ${tools.join("\n")}`,
      ),
    );
    expect(
      findings.map(({ tool, rule, severity }) => `${tool} ${rule} ${severity}`),
    ).toEqual(["a read-only-writes error", "c destructive-undeclared warning"]);
  });
});

describe("guard-missing", () => {
  const WRITES = "readOnlyHint: false, destructiveHint: false";
  const plain = (name, hints = WRITES) => registration(name, "() => {}", hints);
  const WAYS = {
    'wrapper "withAuth"': (name) =>
      registration(name, "withAuth(() => {})", WRITES),
    'check "assertWritable"': (name) =>
      registration(name, "() => { assertWritable(); }", WRITES),
    'gate "!process.env.READ_ONLY"': (name) =>
      `if (!process.env.READ_ONLY) { ${plain(name)} }`,
  };
  const serverOf = (...tools) =>
    makeServer(`import { withAuth } from "zoo-sdk";
      function assertWritable() { if (process.env.FROZEN) throw new Error("No."); }
      ${tools.join("\n")}`);

  it.each(Object.entries(WAYS))(
    "finds the one tool without the %s",
    async (guard, guarded) => {
      const repo = serverOf(
        guarded("a"),
        plain("b"),
        guarded("c"),
        guarded("d"),
        plain("e", "readOnlyHint: true"),
      );
      expect(await findingsIn(repo)).toMatchObject([
        {
          rule: "guard-missing",
          severity: "warning",
          tool: "b",
          message: expect.stringContaining(
            `${guard} that the 3 other writing tools have`,
          ),
        },
      ]);
    },
  );

  const [wrapped] = Object.values(WAYS);
  const three = ["a", "b", "c"].map(wrapped);
  it.each(
    Object.entries({
      "only two siblings": [...three.slice(1), plain("d")],
      "siblings that disagree": [...three, plain("d"), plain("e")],
      "another safety class": [...three, plain("d", "destructiveHint: true")],
      "a tool that is not known to write": [...three, plain("weather", "")],
    }),
  )("says nothing with %s", async (_, tools) => {
    expect(await findingsIn(serverOf(...tools))).toEqual([]);
  });
});
