import { applyPatch } from "diff";
import { expect, it } from "vitest";
import { shop } from "../support/shop.js";

it.each([
  ["add", "stock_get_volume", "--yes"],
  ["rename", "stock_get_price", "stock_get_quote"],
  ["remove", "stock_get_price", "--force"],
  ["init", "--skill"],
])("gives the diffs that %s goes on to apply", async (...args) => {
  const project = await shop();
  const before = project.snapshot();
  const planned = await project.json(...args, "--dry-run");
  const done = await project.json(...args);
  const after = project.snapshot();

  expect(planned.changes).not.toEqual([]);
  for (const { path, diff } of planned.changes)
    expect(applyPatch(before[path] ?? "", diff)).toBe(after[path] ?? "");
  expect(done.changes[0]).not.toHaveProperty("diff");
});
