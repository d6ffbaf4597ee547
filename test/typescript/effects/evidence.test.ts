import { describe, expect, it } from "vitest";
import { once } from "../../../src/util/collections.js";
import { kindsOf, registration, toolsOf } from "../../support/effects.js";

const IMPORTS = `
import fs, { promises, rmSync } from "node:fs";
import { writeFile as put } from "fs/promises";
import { exec, execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import axios from "axios";
import dayjs from "dayjs";
import OpenAI from "openai";
import Redis from "ioredis";
import { Pool } from "pg";
import { PrismaClient } from "@prisma/client";
import { DeleteObjectCommand, GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { connect, sql, withTrace } from "zoo-sdk";
const [pool, prisma, redis, s3, openai] = [new Pool(), new PrismaClient(), new Redis(), new S3Client(), new OpenAI()];
const api = axios.create(), zoo = connect(), seen = new Map(), run = promisify(exec);
const URL = "https://zoo.example";
const send = (path, method = "GET") => fetch(URL + path, { method });
const fetchWithAuth = (url, init) => fetch(url, { ...init, headers: {} });
const withLock = async (work) => work();
const createKeeper = () => send("/keepers", "POST");
const createSummary = () => send("/chat/completions", "POST");
const findKeepers = () => send("/keepers", "POST");
const makeRoom = () => fs.mkdirSync("data");
const saveDefaults = () => fs.writeFileSync(join(homedir(), "settings.json"), "{}");
const getColour = () => saveDefaults();
const getReport = (config) => fs.writeFileSync(join(config.dataDir, "report"), "");
const logCall = () => fs.appendFileSync("calls.txt", "");
const ensureTables = () => pool.query("CREATE TABLE pens (id text)");`;

const CASES = {
  deletes: [
    'await fetch(`${URL}/pens/${id}`, { method: "DELETE" })',
    'await send("/pens", "DELETE")',
    'await fetchWithAuth(URL, { method: "delete" })',
    "await api.delete(id)",
    'await axios({ url: URL, method: "DELETE" })',
    'await zoo.request("DELETE /pens/{id}", { id })',
    "await promises.rm(id)",
    "fs.rm(id, () => {})",
    "rmSync(id)",
    'require("fs").unlinkSync(id)',
    'const { rm } = await import("node:fs/promises"); await rm(id)',
    "await withLock(() => promises.rm(id))",
    "await withTrace({ run: () => promises.rm(id) })",
    "await Promise.all([id].map((each) => extra.store.remove(each)))",
    "const ids = []; extra.fill(ids); for (const each of ids) rmSync(each)",
    'await pool.query("DELETE FROM pens WHERE id = $1", [id])',
    "await sql`DROP TABLE pens`",
    "await prisma.pen.deleteMany()",
    'await zoo.collection("pens").findOneAndDelete({ id })',
    "await redis.del(id)",
    "await zoo.deleteSession(id)",
    "await s3.send(new DeleteObjectCommand({ Key: id }))",
    "await run(`rm -rf ${id}`)",
    'const args = ["delete"]; if (id) args.push("--dry-run"); execFile("kubectl", args)',
  ],
  writes: [
    'await fetch(URL, { method: id ? "PUT" : "POST" })',
    "await api.patch(id, {})",
    'await put(id, "")',
    'fs.renameSync(join(tmpdir(), "new"), id)',
    "fs.mkdirSync(id)",
    "saveDefaults()",
    "getReport(extra)",
    "await pool.query(`UPDATE pens SET name = $1`)",
    'await pool.query({ text: "WITH a AS (INSERT INTO pens VALUES (1)) SELECT 1" })',
    "await prisma.pen.create({ data: { id } })",
    'await zoo.from("pens").upsert({ id }).select()',
    "await zoo.createPullRequest({ id })",
    "await createKeeper()",
    'await send(`/visits/${id}/cancel`, "POST")',
    'await fetch(URL, { method: "POST", body: JSON.stringify({ query: "mutation { feed }" }) })',
    'spawn("git", ["push"])',
  ],
  executes: ['spawn("git", ["log"])', "await run(id)"],
  "": [
    'await send("/pens")',
    'await send("/pens", "POST")',
    "await findKeepers()",
    "const { key } = await zoo.sessions.create(); await zoo.sessions.delete(key)",
    "await createSummary()",
    'await fetch(URL, { method: "POST", body: JSON.stringify({ query: "{ pens }" }) })',
    "await promises.readFile(id)",
    'await put(join(tmpdir(), id), "")',
    "const cachePath = join(homedir(), id); rmSync(cachePath)",
    'fs.appendFileSync("server.log", id)',
    "makeRoom(); getColour(); logCall(); await ensureTables()",
    "await pool.query(\"SELECT updated, deleted FROM pens WHERE note = 'x; DELETE FROM pens'\")",
    'await pool.query("SELECT * FROM pens FOR UPDATE")',
    'await pool.query("EXPLAIN DELETE FROM pens")',
    'await pool.query("INSERT INTO audit_log VALUES (1)")',
    'await redis.setex(id, 60, "")',
    "await s3.send(new GetObjectCommand({ Key: id }))",
    "await openai.chat.completions.create({})",
    "await zoo.searches.create({ id })",
    "await extra.metrics.update(id)",
    'return seen.delete("pens/" + id)',
    'return createHash("md5").update(id).digest()',
    'return dayjs().add(1, "day")',
    'return id.replace("a", "b")',
    "return axios.create()",
    'return "Call fs.rm or DELETE FROM pens"; // fs.rmSync(id)',
    "if (false) rmSync(id)",
  ],
};

// One repo for all, as a server's tools share their helpers.
const all = Object.values(CASES).flat();
const tools = once(() =>
  toolsOf(
    IMPORTS +
      all
        .map((body, at) =>
          registration(`t${at}`, `async ({ id }, extra) => { ${body}\n}`),
        )
        .join("\n"),
  ),
);

describe.each(Object.entries(CASES))("the effect %j", (kind, bodies) => {
  it.each(bodies)("%s", (body) => {
    const tool = tools()[`t${all.indexOf(body)}`];
    expect([kindsOf(tool), tool.effectsGap]).toEqual([kind, null]);
  });
});
