import { format } from "prettier";
import { expect, it } from "vitest";
import { init } from "../../../src/commands/init.js";
import { remove } from "../../../src/commands/remove.js";
import { sync } from "../../../src/commands/sync.js";
import { mcpTool, SERVER, serverOf, verdictOn } from "../../support/check.js";
import { GET, open, shop } from "../../support/shop.js";

const CATALOG = "TOOLS.md";

async function withCatalog(project) {
  project.configure({ catalog: CATALOG });
  await sync({ cwd: project.root });
  return project;
}

/** The table's lines that `change` adds to the catalog, and how many it takes out. */
async function rowsChangedBy(project, change) {
  const rows = () => project.read(CATALOG).match(/^\|.*/gm);
  const before = rows();
  await change();
  return [
    rows().filter((row) => !before.includes(row)),
    before.filter((row) => !rows().includes(row)).length,
  ];
}

it.each([
  ["as written", (text) => text],
  [
    "padded, as release 0.1.0 wrote it",
    (text) =>
      format(text.replace("<!-- prettier-ignore -->\n", ""), {
        parser: "markdown",
      }),
  ],
])(
  "a catalog passes %s, and a longer cell changes only its own row",
  async (_title, store) => {
    const project = await withCatalog(await shop());
    project.write(CATALOG, await store(project.read(CATALOG)));
    expect(await verdictOn(project)).toEqual([]);
    project.edit(GET, "symbol:", "a_much_longer_name_than_any_other:");
    expect(
      await rowsChangedBy(project, () => sync({ cwd: project.root })),
    ).toEqual([
      [
        "| `stock_get_price` | `a_much_longer_name_than_any_other: string` | yes | no | yes | 10000 |",
      ],
      1,
    ]);
    const text = project.read(CATALOG);
    expect(await format(text, { parser: "markdown" })).toBe(text);
  },
);

it("lists the repo's own tools from ruleset 2 on", async () => {
  const project = await withCatalog(await shop());
  project.write(SERVER, serverOf(mcpTool("get_pet")));
  expect(await verdictOn(project)).toEqual(["error catalog-stale"]);
  project.configure({ ruleset: undefined });
  expect(await verdictOn(project)).toEqual([]);
});

it("stays in step through init, add and remove in the repo's form", async () => {
  const project = open({
    [SERVER]: serverOf(
      mcpTool("get_pet"),
      mcpTool("get_owner"),
      mcpTool("get_vet"),
    ),
  });
  await init({ cwd: project.root, form: "repo", catalog: CATALOG });
  expect(await verdictOn(project)).toEqual([]);
  const stored = project.read(CATALOG);
  const add = () =>
    project.add({
      name: "get_cage",
      like: "get_pet",
      params: ["id:string:The cage"],
    });
  expect(await rowsChangedBy(project, add)).toEqual([
    [expect.stringMatching(/^\| `get_cage` \| `id: string` \| yes /)],
    0,
  ]);
  expect((await project.check({ strict: true })).ok).toBe(true);
  await remove("get_cage", { cwd: project.root, force: true });
  expect(project.read(CATALOG)).toBe(stored);
});

it("keeps a tool's name and parameters as text", async () => {
  const shape = '{ "<img src=x>|`": z.string() }';
  const project = await withCatalog(
    open({
      "agent-tools.json": { version: 1, ruleset: 2 },
      [SERVER]: serverOf(mcpTool("[a](b)|@c", { shape })),
    }),
  );
  const cells = project.read(CATALOG).trim().split("\n").at(-1).split("|");
  expect(cells).toHaveLength(8);
  for (const cell of cells.slice(1, 3)) expect(cell).toMatch(/^ `[^`<[@]+` $/);
});
