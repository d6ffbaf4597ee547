import { expect, it } from "vitest";
import { addSpec, loadTools, object, string } from "../../support/import.js";
import { makeProject } from "../../support/project.js";

it("makes a small tool and one note of objects that all refer to each other", async () => {
  const names = [..."abcdefgh"];
  const refs = Object.fromEntries(
    names.map((name) => [name, { $ref: `#/$defs/${name}` }]),
  );
  const $defs = Object.fromEntries(
    names.map((name) => [name, object({ id: string, ...refs })]),
  );
  const project = makeProject();
  const added = await addSpec(project, {
    name: "shop_create_graph",
    description: "Create a graph.",
    inputSchema: { ...object({ a: refs.a }), $defs },
  });
  expect(added.warnings.filter((each) => each.includes("cycle"))).toHaveLength(
    1,
  );
  expect(project.read(added.tools[0].file).length).toBeLessThan(10_000);

  const { inputSchema } = (await loadTools(project, added)).shop_create_graph;
  const deep = { a: { b: { c: { d: { a: { id: "x" } } } } } };
  expect(inputSchema.parse(deep)).toEqual(deep);
  expect(inputSchema.safeParse({ a: { h: { id: 1 } } }).success).toBe(false);
});
