import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { request as httpRequest } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { expect } from "@playwright/test";
import { call, otlpJson } from "@/testing/spans";
import { freePort } from "../db/embedded/free-port";
import { ROOT, type Running, test } from "./support/command";

const JSON_BODY = { "content-type": "application/json" };

async function expectOneLineRefusal(command: Running, reason: RegExp) {
  expect(await command.exited).toBe(1);
  expect(command.output()).toMatch(/^lastword: .+\n$/);
  expect(command.output()).toMatch(reason);
}

test("keeps what it acknowledged through kill -9, and answers a request in progress at Ctrl-C", async ({
  lastword,
}) => {
  const [beforeKill, duringStop] = [call(), call()];
  const first = await lastword.start();
  expect(first.output()).toContain(`OTEL_EXPORTER_OTLP_ENDPOINT=${first.url}\n`);
  expect(first.output()).toContain("OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf");
  const sent = await fetch(`${first.url}/v1/traces`, {
    method: "POST",
    headers: JSON_BODY,
    body: otlpJson([beforeKill]),
  });
  expect(sent.status).toBe(200);
  first.child.kill("SIGKILL");

  const second = await lastword.start();
  const slow = httpRequest(`${second.url}/v1/traces`, {
    method: "POST",
    headers: { ...JSON_BODY, expect: "100-continue" },
  });
  await once(slow, "continue");
  // Under npm, one Ctrl-C arrives twice.
  second.child.kill("SIGINT");
  await expect(() => expect(fetch(`${second.url}/api/health`)).rejects.toThrow()).toPass();
  second.child.kill("SIGINT");
  const [response] = await once(slow.end(otlpJson([duringStop])), "response");
  expect(response.resume().statusCode).toBe(200);
  expect(await second.exited).toBe(0);
  expect(existsSync(path.join(lastword.dataDir, "postgres", "postmaster.pid"))).toBe(false);

  const third = await lastword.start();
  for (const { traceId } of [beforeKill, duringStop]) {
    expect((await fetch(`${third.url}/api/v1/traces/${traceId}`)).status).toBe(200);
  }
  third.child.kill("SIGTERM");
  expect(await third.exited).toBe(0);
});

test("refuses a second copy on the same data, and outlives its Postgres", async ({ lastword }) => {
  const server = await lastword.start();
  await expectOneLineRefusal(await lastword.run(), new RegExp(`process ${server.child.pid}.*DATA_DIR`));

  const pidFile = await readFile(path.join(lastword.dataDir, "postgres", "postmaster.pid"), "utf8");
  process.kill(Number.parseInt(pidFile, 10), "SIGKILL");
  await expect.poll(server.output).toContain("The embedded Postgres is back");
  const send = () => fetch(`${server.url}/v1/traces`, { method: "POST", headers: JSON_BODY, body: otlpJson([call()]) });
  await expect.poll(async () => (await send()).status).toBe(200);
});

test("names a busy port", async ({ lastword }) => {
  const occupant = createServer().listen(0, "127.0.0.1").unref();
  await once(occupant, "listening");
  const { port } = occupant.address() as AddressInfo;
  await expectOneLineRefusal(
    await lastword.run([], { PORT: String(port) }),
    new RegExp(`Port ${port} is already in use`),
  );
  occupant.close();
});

test("names an unreachable database, without its password", async ({ lastword }) => {
  const address = `127.0.0.1:${await freePort()}/traces`;
  const command = await lastword.run([], { DATABASE_URL: `postgres://me:hunter2@${address}` });
  await expectOneLineRefusal(command, new RegExp(`${address}.*ECONNREFUSED`));
  expect(command.output()).not.toContain("hunter2");
});

test("refuses a database password with an unencoded slash, and prints no part of it", async ({ lastword }) => {
  const command = await lastword.run([], {
    DATABASE_URL: `postgres://me:hunter/two2@127.0.0.1:${await freePort()}/db`,
  });
  await expectOneLineRefusal(command, /Percent-encode/);
  expect(command.output()).not.toMatch(/hunter|two2/);
});

test("names a bad setting", async ({ lastword }) => {
  await expectOneLineRefusal(await lastword.run([], { RETENTION_DAYS: "week" }), /RETENTION_DAYS must be/);
  await expectOneLineRefusal(await lastword.run([], { OIDC_CLIENT_ID: "lastword" }), /also needs OIDC_ISSUER_URL/);
});

test("has --help and --version", async ({ lastword }) => {
  const { version } = JSON.parse(await readFile(path.join(ROOT, "package.json"), "utf8"));
  const [help, printed] = [await lastword.run(["--help"]), await lastword.run(["--version"])];
  expect([await help.exited, await printed.exited]).toEqual([0, 0]);
  expect(help.output()).toMatch(/Usage: lastword.*--demo.*DATA_DIR/s);
  expect(printed.output()).toBe(`${version}\n`);
});

test("local mode refuses a foreign Host, and a write from a foreign Origin", async ({ request }) => {
  for (const route of ["/traces", "/api/v1/traces", "/v1/traces"]) {
    expect((await request.get(route, { headers: { host: "example.com" } })).status()).toBe(403);
  }
  const write = await request.post("/v1/traces", { data: {}, headers: { origin: "https://example.com" } });
  expect(write.status()).toBe(403);
});

test("refuses a path that is not text", async ({ request }) => {
  for (const route of ["/api/v1/members/%00", "/api/v1/members/%ff"]) {
    expect((await request.delete(route)).status()).toBe(400);
  }
});

test("the build holds no symlink, which npm pack would drop", async () => {
  const entries = await readdir(path.join(ROOT, ".next"), { recursive: true, withFileTypes: true });
  const inBuild = (entry: (typeof entries)[number]) => path.relative(ROOT, path.join(entry.parentPath, entry.name));
  expect(entries.map(inBuild)).toContain(path.join(".next", "BUILD_ID"));
  const links = entries.filter((entry) => entry.isSymbolicLink()).map(inBuild);
  expect(links.filter((link) => !link.startsWith(path.join(".next", "dev")))).toEqual([]);
});
