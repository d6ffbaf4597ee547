import { expect, it } from "vitest";
import { guardsOf } from "../../../src/inventory/effects.js";
import { inventoryOf } from "../../../src/inventory/inventory.js";
import { openProject } from "../../../src/project/project.js";
import { locate } from "../../../src/project/root.js";
import { makeServer, registration } from "../../support/effects.js";

function guardsIn(code) {
  const inventory = inventoryOf(openProject(locate(makeServer(code).root)));
  return guardsOf(inventory, inventory.tools[0]);
}

const fingerprints = (code) =>
  guardsIn(code).map(({ fingerprint }) => fingerprint);
const handler = (body) =>
  registration("zoo_a", `async (args, extra) => { ${body} }`);
const aiTool = (fields) => `import { tool } from "ai";
  export const feed = tool({ description: "Does it.", inputSchema: z.object({ n: z.number() }), execute() {}, ${fields} });`;
const INLINE = handler(
  `if (!extra.scopes.includes("feed")) throw new Error("No.");`,
);
const SDK = `import { requireRole, traced, withAuth } from "zoo-sdk";`;

it.each([
  ['check !extra.scopes.includes("feed")', INLINE],
  ["check requireRole", SDK + handler(`requireRole(extra, "keeper");`)],
  [
    "wrapper withAuth",
    SDK + registration("zoo_a", "traced(withAuth(() => {}))"),
  ],
  [
    "wrapper gated",
    `const gated = (work) => (args) => { if (process.env.FROZEN) throw new Error("No."); return work(args); };
    ${registration("zoo_a", "gated(() => {})")}`,
  ],
  ["approval needsApproval", aiTool("needsApproval: true")],
  ["scope scopes", aiTool('scopes: ["feed"]')],
])("finds the %s", (expected, code) => {
  expect(guardsIn(code).map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    expected,
  ]);
});

it.each([
  aiTool("needsApproval: false"),
  handler(`if (!args.id) throw new Error("Give an id.");`),
  handler(
    `const response = await fetch(""); if (response.status === 403) throw new Error("Forbidden.");`,
  ),
  `function ensureFolder() { if (globalThis.made) return; } ${handler("ensureFolder();")}`,
])("takes nothing else for a guard: %#", (code) => {
  expect(guardsIn(code)).toEqual([]);
});

it.each(
  Object.entries({
    "other names and words": registration(
      "zoo_a",
      `(input, context) => { if (!context.scopes.includes('feed')) { throw new Error("Not you."); } }`,
    ),
    "a constant": `const NEEDED = "feed"; ${handler(`const { scopes } = extra; if (!scopes.includes(NEEDED)) throw new Error("No.");`)}`,
    "a guard function": `function requireScope(who, scope) { if (!who.scopes.includes(scope)) throw new Error("No."); }
      ${handler(`requireScope(extra, "feed");`)}`,
    "a body that moved": `function feed(who) { if (!who.scopes.includes("feed")) throw new Error("No."); }
      ${handler("return feed(extra);")}`,
  }),
)("keeps a check's fingerprint through %s", (_, code) => {
  expect(fingerprints(code)).toEqual(fingerprints(INLINE));
});

it.each([
  [INLINE, '"feed"', '"look"'],
  [INLINE, "(!extra", "(extra"],
  [INLINE, '"feed")', '"feed") && args.id'],
  [SDK + handler(`requireRole(extra, "keeper");`), "keeper", "guest"],
  [
    SDK + registration("zoo_a", `withAuth("keeper", () => {})`),
    "keeper",
    "guest",
  ],
  [
    `const isAdmin = (who) => who.level > 2; ${handler("if (!isAdmin(extra)) return;")}`,
    "> 2",
    "> 1",
  ],
  [aiTool("needsApproval: ({ n }) => n > 10"), "> 10", "> 1000"],
  [aiTool('scopes: ["feed", "look"]'), '"feed", ', ""],
])("changes a fingerprint with what is tested: %#", (code, from, to) => {
  const [before, after] = [code, code.replace(from, to)].map(fingerprints);
  expect([before.length, after.length]).toEqual([1, 1]);
  expect(after).not.toEqual(before);
});

it("finds each check once where guards call each other", () => {
  const guards = guardsIn(`
    function requireRole(who) { if (!who.role) throw new Error("No."); requireScope(who); }
    function requireScope(who) { if (!who.scope) throw new Error("No."); requireRole(who); }
    ${handler("requireRole(extra);")}`);
  expect(guards.map(({ name }) => name)).toEqual([
    "requireRole",
    "requireRole",
  ]);
});
