import { request as httpRequest } from "node:http";
import path from "node:path";
import { expect } from "@playwright/test";
import { pino } from "pino";
import { connect } from "@/db/core/connect";
import { startReceiver } from "@/testing/receiver";
import { call, otlpJson } from "@/testing/spans";
import { tableContents } from "@/testing/table-contents";
import { openEmbedded } from "../db/embedded/open";
import type { Running } from "./support/command";
import {
  ADMIN_EMAIL,
  Client,
  createAdmin,
  openWith,
  PASSWORD,
  signInOn,
  startTeam,
  test,
  tokenOf,
} from "./support/team";

async function stop(server: Running) {
  server.child.kill();
  await server.exited;
}

async function openDatabase(dataDir: string) {
  const embedded = await openEmbedded({ dataDir, role: "command", log: pino({ level: "warn" }) });
  const db = connect(embedded.url);
  return { sql: db.writer, [Symbol.asyncDispose]: () => db.close().then(embedded.close) };
}

test("local mode takes spans from Docker, and is closed to proxies and to a team's database", async ({ lastword }) => {
  const local = await lastword.start();
  const fromDocker = (route: string) =>
    new Promise((resolve, reject) => {
      const headers = { host: "host.docker.internal:4318", "content-type": "application/json" };
      httpRequest(local.url + route, { method: "POST", headers }, (reply) => resolve(reply.resume().statusCode))
        .on("error", reject)
        .end(otlpJson([call()]));
    });
  expect([await fromDocker("/v1/traces"), await fromDocker("/api/v1/views")]).toEqual([200, 403]);
  const proxied = new Client(local.url, { "x-forwarded-for": "127.0.0.1" });
  expect([await proxied.status("GET", "/api/v1/traces"), await proxied.send([call()])]).toEqual([403, 403]);

  const db = await openDatabase(lastword.dataDir);
  await db.sql`insert into auth_users (id, name, email) values ('1', 'Someone', 'someone@example.com')`;
  await db[Symbol.asyncDispose]();
  await local.exited;
  for (const server of [local, await lastword.run()]) {
    expect(await server.exited).toBe(1);
    expect(server.output()).toMatch(/has accounts.*Set PUBLIC_URL/);
  }
});

test("a password change ends a reset link, and a token ends at its expiry", async ({ lastword, page }) => {
  const team = await startTeam(lastword);
  const first = await createAdmin(team);
  const [{ id }] = (await first.json("GET", "/api/v1/accounts")).accounts;
  const token = tokenOf((await first.json("POST", `/api/v1/accounts/${id}/reset-link`)).url);
  const password = `another ${PASSWORD}`;
  await first.json("PUT", "/api/auth/password", { current_password: PASSWORD, password });
  expect(await team.stranger.status("POST", "/api/auth/reset-password", { token, password: PASSWORD })).toBe(410);

  await page.goto(`${team.publicUrl}/settings/tokens`);
  await signInOn(page, ADMIN_EMAIL, password);
  const dialog = await openWith(page, "New API token");
  await dialog.getByLabel("Name").fill("Report");
  await dialog.getByLabel("Role").selectOption("admin");
  await dialog.getByLabel("Expires").selectOption("In 7 days");
  await dialog.getByRole("button", { name: "Create token" }).click();
  await expect(dialog).toContainText("lwt_");
  const holder = team.stranger.bearer(/lwt_[0-9a-f]{48}/.exec(await dialog.innerText())[0]);
  const [{ expires_at }] = (await holder.json("GET", "/api/v1/api-tokens")).api_tokens;
  expect((Date.parse(expires_at) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);

  const wanted = { name: "Child", role: "viewer" };
  expect((await holder.json("POST", "/api/v1/api-tokens", wanted)).expires_at).toBe(expires_at);
  for (const expires_at of [null, "2999-01-01T00:00:00Z", "2020-01-01T00:00:00Z", "soon"]) {
    expect(await holder.status("POST", "/api/v1/api-tokens", { ...wanted, expires_at })).toBe(400);
  }
  const admin = await team.stranger.signIn(ADMIN_EMAIL, password);
  expect((await admin.json("POST", "/api/v1/api-tokens", { ...wanted, name: "Lasting" })).expires_at).toBeNull();

  await using db = await openDatabase(lastword.dataDir);
  await db.sql`update credentials set expires_at = '2024-05-01T00:00:00Z' where name = 'Report'`;
  const refused = await holder.request("GET", "/api/v1/metrics");
  expect([refused.status, (await refused.json()).detail]).toEqual([
    401,
    expect.stringContaining("expired at 2024-05-01"),
  ]);
  await page.reload();
  await expect(page.getByRole("row", { name: /^Report/ })).toContainText("Expired");
});

test("no change is made when its audit record cannot be written", async ({ lastword }) => {
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  const span = call({ attributes: { "user.id": "someone" } });
  const key = await admin.json("POST", "/api/v1/ingest-keys", { name: "Sender" });
  expect(await team.stranger.bearer(key.secret).send([span])).toBe(200);
  await using db = await openDatabase(lastword.dataDir);
  const kept = async () => {
    const tables = await tableContents(db.sql);
    return "projects credentials saved_views alert_rules access_links auth_accounts auth_sessions spans audit_events"
      .split(" ")
      .map((name) => [...tables[name]]);
  };
  const before = await kept();
  await db.sql`alter table audit_events add constraint refuse check (false) not valid`;
  const changes: [string, string, object?][] = [
    ["PATCH", "/api/v1/project", { name: "Renamed" }],
    ["POST", "/api/v1/views", { name: "View", query: "outcome=truncated" }],
    ["POST", "/api/v1/alert-rules/recommended", {}],
    ["POST", "/api/v1/invitations", { email: "new@example.com", role: "admin" }],
    ["DELETE", `/api/v1/ingest-keys/${key.id}`],
    ["DELETE", `/api/v1/traces/${span.traceId}`],
    ["POST", "/api/v1/deletions", { user: "someone" }],
    ["DELETE", "/api/v1/project?confirm=default"],
    ["POST", "/api/v1/demo"],
    ["POST", "/api/auth/sign-in", { email: ADMIN_EMAIL, password: PASSWORD }],
    ["PUT", "/api/auth/password", { current_password: PASSWORD, password: `another ${PASSWORD}` }],
    ["POST", "/api/auth/sign-out"],
  ];
  for (const [method, route, body] of changes) {
    expect(await admin.status(method, route, body), route).toBe(500);
    expect(await kept(), route).toEqual(before);
  }
});

test("a restore ends sessions and links, lists the keys, and holds deliveries", async ({ lastword, page }) => {
  await using receiver = await startReceiver();
  const team = await startTeam(lastword, { ALLOW_PRIVATE_CHANNELS: "true", SECRET_KEY: "k".repeat(32) });
  const admin = await createAdmin(team);
  const sender = await admin.newSender();
  const revoked = await admin.json("POST", "/api/v1/api-tokens", { name: "Revoked before", role: "viewer" });
  await admin.json("DELETE", `/api/v1/api-tokens/${revoked.id}`);
  const invitation = await admin.json("POST", "/api/v1/invitations", { email: "new@example.com", role: "admin" });
  const hook = { type: "webhook", name: "Hook", url: receiver.url };
  const channel = await admin.json("POST", "/api/v1/channels", hook);
  await admin.json("POST", "/api/v1/projects", { slug: "second" });
  await admin.json("POST", "/api/v1/channels?project=second", hook);
  const rule = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.1, min_calls: 1, delay_seconds: 0 };
  await admin.json("POST", "/api/v1/alert-rules", { ...rule, for_minutes: 0, channel_ids: [channel.id] });
  expect(await (await lastword.run(["backup", "team.backup"])).exited).toBe(0);
  await stop(team.server);

  const settings = { ...team.settings, DATA_DIR: path.join(lastword.dataDir, "trial") };
  const restore = await lastword.run(["restore", "team.backup"], settings);
  expect(await restore.exited, restore.output()).toBe(0);
  expect(restore.output()).toMatch(
    /Ended 1 session and 1 one-time link.*lwk_\w+… {2}"Sender" in default.*2 channels are held/s,
  );
  expect(restore.output()).not.toContain("Revoked before");

  await startTeam(lastword, settings);
  expect(await admin.status("GET", "/api/v1/channels")).toBe(401);
  const joining = { token: tokenOf(invitation.url), name: "New", password: PASSWORD };
  expect(await team.stranger.status("POST", "/api/auth/join", joining)).toBe(410);
  expect(await sender.send([call({ finish: "length", start: Date.now() - 30_000 })])).toBe(200);
  const again = await team.stranger.signIn(ADMIN_EMAIL);
  const isDue = async () =>
    Date.parse((await again.json("GET", "/api/v1/deliveries")).deliveries[0]?.next_attempt_at) < Date.now() - 1500;
  await expect.poll(isDue, { timeout: 30_000 }).toBe(true);
  await page.goto(`${team.publicUrl}/alerts/deliveries`);
  await signInOn(page, ADMIN_EMAIL);
  await expect(page.getByText("Notifications are held")).toBeVisible();
  await expect(page.getByRole("list", { name: "Deliveries" })).toContainText("Held");
  expect(receiver.received).toEqual([]);

  await page.getByRole("button", { name: "Resume deliveries" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await expect.poll(() => receiver.received.map(({ json }) => json.type)).toEqual(["alert.firing"]);
  await expect(page.getByText("held in 1 other project")).toBeVisible();
  await page.getByRole("button", { name: "Resume in every project" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await expect(page.getByText("other project")).toBeHidden();
});
