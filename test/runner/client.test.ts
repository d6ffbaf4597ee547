import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { audit } from "../../src/commands/audit/audit.js";
import { makeFolder, REPO } from "../support/project.js";
import { isRunning } from "../support/tool-project.js";

const SERVER = [process.execPath, join(REPO, "test/runner/server.mjs")];

function auditServer(
  command,
  options = {},
  signal = new AbortController().signal,
) {
  return audit({ cwd: makeFolder().root, command, ...options }, signal);
}

describe("audit of a server", () => {
  it("follows the pages, calls nothing, and leaves the server its own flags", async () => {
    const folder = makeFolder();
    const { stdout, status } = await folder.cli(
      "audit",
      "--",
      ...SERVER,
      "sound",
      "--json",
    );
    expect(stdout).toMatch(/^get_2 +read-only +26 /m);
    expect(stdout).toMatch(/^Total, 3 tools +78 +0 +0$/m);
    expect(status).toBe(0);
    expect(new Set(folder.read("methods").trim().split("\n"))).toEqual(
      new Set(["initialize", "notifications/initialized", "tools/list"]),
    );
  });

  it.each([
    ["blank", ["get_0", "get_1", "get_2"]],
    ["blank-end", ["get_0", "get_1"]],
  ])("sends an empty cursor back to the %s server", async (mode, names) => {
    const { tools } = await auditServer([...SERVER, mode]);
    expect(tools.map(({ name }) => name)).toEqual(names);
  });

  it("lists a server that speaks only the newest protocol", async () => {
    const source = `import { McpServer } from "@modelcontextprotocol/server";
      import { serveStdio } from "@modelcontextprotocol/server/stdio";
      serveStdio(() => {
        const server = new McpServer({ name: "new", version: "1" });
        server.registerTool("get_time", {}, () => ({ content: [] }));
        return server;
      }, { legacy: "reject" });`;
    const command = [process.execPath, "--input-type=module", "-e", source];
    const { tools } = await auditServer(command, { cwd: REPO });
    expect(tools).toMatchObject([{ name: "get_time" }]);
  });

  it.each([
    ["banner", "no-stdout", '"Listening!"'],
    ["faulty", "root-object", "not an object"],
  ])(
    "reports the %s server's fault and still lists it",
    async (mode, rule, text) => {
      const { ok, tools, findings } = await auditServer([...SERVER, mode]);
      expect([ok, tools.length]).toEqual([false, 3]);
      expect(findings[0]).toMatchObject({
        rule,
        message: expect.stringContaining(text),
      });
    },
  );

  it("shows a crash, with the server's words as plain text", async () => {
    const { stdout, stderr, status } = await makeFolder().cli(
      "audit",
      "--",
      ...SERVER,
      "crash",
      "--json",
    );
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain("exited with code 3");
    expect(stderr).toContain("| TOKEN is not set\\u001b[2J");
  });

  it.each([
    [[...SERVER, "flood"], "stray lines"],
    [[...SERVER, "circle"], "tools: its pages go round in a circle."],
    [["./no-such-server"], 'there is no command "./no-such-server"'],
  ])("explains %j", async (command, text) => {
    await expect(auditServer(command)).rejects.toMatchObject({
      code: "server_failed",
      message: expect.stringContaining(text),
    });
  });

  it("gives up on a silent server, saying after how long", async () => {
    await expect(
      auditServer([...SERVER, "hang"], { timeout: 50 }),
    ).rejects.toThrow("within 50 ms");
  });

  it("stops a stubborn server and its children", async () => {
    const folder = makeFolder();
    const controller = new AbortController();
    const result = auditServer(
      [...SERVER, "hang"],
      { cwd: folder.root },
      controller.signal,
    );
    const pids = await vi.waitFor(
      () => JSON.parse(folder.read("pids")),
      15_000,
    );
    expect(pids.map(isRunning)).toEqual([true, true]);
    controller.abort();
    await expect(result).rejects.toMatchObject({ code: "cancelled" });
    await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false]));
  });
});
