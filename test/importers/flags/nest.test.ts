import { expect, it } from "vitest";
import { buildSpec } from "../../../src/importers/flags/build.js";
import { addTo } from "../../support/add.js";
import { makeProject } from "../../support/project.js";

const specOf = (params) =>
  buildSpec({ name: "a_get_b", yes: true, params }).spec;

it("nests fields in the order given, wherever their parent is declared", () => {
  const text = { type: "string" };
  expect(
    specOf([
      "a.b[].c:string",
      "x.y?:string",
      "a.d?:string",
      "a.b?:object[]:Some",
    ]).inputSchema,
  ).toEqual({
    type: "object",
    required: [],
    properties: {
      a: {
        type: "object",
        required: [],
        properties: {
          b: {
            type: "array",
            description: "Some",
            items: { type: "object", required: ["c"], properties: { c: text } },
          },
          d: text,
        },
      },
      x: { type: "object", required: [], properties: { y: text } },
    },
  });
});

it.each([
  [["a.b.c:string"], ["a"]],
  [["a[].b:string"], ["a"]],
  [["a.b:integer=1"], []],
  [["a:object", "a.b?:string"], ["a"]],
  [["a?:object", "a.b:string"], []],
])("of %j, requires %j", (params, required) => {
  expect(specOf(params).inputSchema.required).toEqual(required);
});

it.each([
  [["a:string", "a.b:string"], "both of type string and an object"],
  [["a.b:string", "a[].c:string"], "both an object and a list of objects"],
  [["x.a[].b:string", "x.a:object"], '"x.a[].b" and "x.a" clash'],
  [["a:string[]", "a[].b:string"], "a list of strings and a list of objects"],
  [["a.b:string", "a.b:integer"], '"a.b" is given twice'],
  [["a:object={}", "a.b:string"], "does not fit its fields"],
  [["a..b:string"], '"", in "a..b", is not a parameter name'],
  [["a.__proto__.b:string"], "reserved"],
  [["a[]:string"], "ends in []"],
  [["a?.b:string"], "Cannot read"],
  [[`${"a.".repeat(10)}b:string`], "10 levels"],
])("refuses %j", (params, problem) => {
  expect(() => specOf(params)).toThrow(problem);
});

it.each([
  [
    ["a.b:integer:e.g. 1", "c[].d:string:e.g. 'x'"],
    { a: { b: 1 }, c: [{ d: "x" }] },
  ],
  [["a.b:integer:e.g. 1", "a.c:string"], undefined],
  [
    ["n:integer:e.g. 1", "a?:object", "a.b:integer:e.g. 2", "a.c:url"],
    { n: 1 },
  ],
])("takes an example from %j", (params, input) => {
  expect(specOf(params).examples[0]?.input).toEqual(input);
});

it("writes nested fields that compile, are enforced and read back", async () => {
  const project = makeProject({
    "tool.yaml": `name: desk_get_other\ndescription: Gets one.\nparams: ["who.id:integer"]\n`,
  });
  const params = [
    "requester.email:email:Who asks, e.g. 'a@b.test'",
    "attachments:object[]=[]:Files",
    "attachments[].url:url:e.g. 'https://a.test/x'",
    "view:object={}",
    "view.size:integer=20",
    "extra?:object",
  ];
  const returns = ["ticket.id:integer", "ticket.notes[].text?:string"];
  await addTo(project, "desk_get_ticket", { params, returns });
  await addTo(project, undefined, { spec: "tool.yaml" });
  expect(await project.typecheck()).toBe("");

  const { tools } = await project.json("list");
  expect(tools[0].inputSchema.properties.who.required).toEqual(["id"]);
  const failure = async (input) =>
    JSON.stringify(
      await project.json(
        ...["run", "desk_get_ticket", "--input", JSON.stringify(input)],
      ),
    );
  const requester = { email: "a@b.test" };
  expect(await failure({ requester, attachments: [{ url: 1 }] })).toMatch(
    /attachments.{1,2}0.{1,2}url/,
  );
  expect(await failure({ requester, extra: { any: 1 } })).toMatch(
    /not.implemented/i,
  );
});
