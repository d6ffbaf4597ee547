import { expect, it } from "vitest";
import { parse } from "yaml";
import { openHelpDesk } from "../support/demo.js";

it.each([
  [
    "guarded",
    "list add add edit rename run check diff",
    "src/tools/desk-search-tickets.ts",
  ],
  [
    "repo",
    "list add add edit rename check diff",
    "src/tools/search-tickets.ts",
  ],
])(
  "has a skill for the %s form whose every command works",
  async (form, names, file) => {
    const project = openHelpDesk();
    await project.cli("init", "--skill", "--form", form);
    await project.commit();
    const skill = project.read(".claude/skills/create-agent-tool/SKILL.md");
    expect(parse(skill.split("---")[1]).name).toBe("create-agent-tool");

    const commands = [...skill.matchAll(/```sh\n([^]*?)\n```/g)].flatMap(
      ([, block]) => block.split(/(?<!\\)\n/),
    );
    const printed = {};
    for (const command of commands) {
      const name = command.split(" ")[2];
      if (name === "edit")
        project.edit(
          "src/tools/list-replies.ts",
          /throw new Error\(.*implemented.*\);/,
          "return { content: [] };",
        );
      const { status, stdout, stderr } = await project.sh(command);
      expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
      printed[name] ??= stdout;
    }

    expect(commands.map((each) => each.split(" ")[2]).join(" ")).toBe(names);
    expect(JSON.parse(printed.add).tools).toMatchObject([{ file }]);
    if (printed.run) expect(printed.run).toContain("Printer is jammed");
    expect(printed.diff).toContain("list_ticket_replies");
    expect(await project.typecheck()).toBe("");
  },
);
