import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { call } from "@/testing/spans";
import { ADMIN_EMAIL, Client, openWith, PASSWORD, signInOn, startTeam, test, watchForFaults } from "./support/team";
import { expectAccessible } from "./support/test";

test("from local mode to a team: first admin, key, invitation, an alert's link and revocation", async ({
  lastword,
  page,
  browser,
}) => {
  test.slow();
  const [inDefault, inStaging] = [call({ name: "from local mode" }), call()];
  const local = await lastword.start();
  expect(await new Client(local.url).send([inDefault])).toBe(200);
  expect(await new Client(local.url, { "x-lastword-project": "staging" }).send([inStaging])).toBe(200);
  local.child.kill();
  await local.exited;

  const { server, publicUrl, setupLink, stranger } = await startTeam(lastword, { ALLOW_PRIVATE_CHANNELS: "true" });
  const faults = watchForFaults(page);

  await test.step("the printed link creates the first admin, once", async () => {
    expect(server.output()).toContain("OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20YOUR_INGEST_KEY");
    await page.goto(`${publicUrl}/traces`);
    await expect(page.getByRole("heading", { name: "This server has no admin yet" })).toBeVisible();
    await page.goto(setupLink);
    await expectAccessible(page);
    await page.getByLabel("Name").fill("First Admin");
    await page.getByLabel("Email").fill("Admin@Example.com");
    await page.getByLabel("Password").fill("short");
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByText("Use at least 12 characters.")).toBeVisible();
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByRole("button", { name: "Account: First Admin" })).toBeVisible();
    await page.goto(setupLink);
    await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  });
  const admin = await stranger.signIn(ADMIN_EMAIL);

  await test.step("what local mode gathered is there", async () => {
    await page.goto(`${publicUrl}/traces`);
    await expect(page.getByRole("link", { name: "from local mode" })).toBeVisible();
    expect(await admin.status("GET", `/api/v1/traces/${inStaging.traceId}?project=staging`)).toBe(200);
  });

  const key = await test.step("a key is shown once, and lets an exporter in", async () => {
    await page.goto(`${publicUrl}/settings/keys`);
    const dialog = await openWith(page, "New ingest key");
    await dialog.getByLabel("Name").fill("Checkout");
    await dialog.getByRole("button", { name: "Create key" }).click();
    const secret = await dialog.getByRole("figure", { name: "Ingest key" }).locator("pre").innerText();
    await dialog.getByRole("button", { name: "Done" }).click();
    await expect(page.getByRole("row", { name: /Checkout/ })).toContainText("Never");
    expect(await stranger.send([call()])).toBe(401);
    const cutOff = Array.from({ length: 10 }, () => call({ finish: "length", name: "cut-off call" }));
    expect(await stranger.bearer(secret).send(cutOff)).toBe(200);
    await page.reload();
    await expect(page.getByRole("row", { name: /Checkout/ })).not.toContainText("Never");
    expect(await page.content()).not.toContain(secret);
    await expectAccessible(page);
    return secret;
  });

  const viewer = await (await browser.newContext()).newPage();
  const viewerFaults = watchForFaults(viewer);
  await test.step("an invitation's link creates a viewer", async () => {
    await page.goto(`${publicUrl}/settings/members`);
    const dialog = await openWith(page, "Invite");
    await dialog.getByLabel("Email").fill("viewer@example.com");
    await dialog.getByLabel("Role").selectOption("viewer");
    await dialog.getByRole("button", { name: "Create link" }).click();
    await viewer.goto(await dialog.locator("pre").innerText());
    await expect(viewer.getByRole("heading", { name: "Join Default" })).toBeVisible();
    await viewer.getByLabel("Name").fill("On Call");
    await viewer.getByLabel("Password").fill(PASSWORD);
    await viewer.getByRole("button", { name: "Create account and join" }).click();
    await expect(await openWith(viewer, "Project: Default", "menu")).not.toContainText("staging");
    await viewer.goto(`${publicUrl}/settings/keys`);
    await expect(viewer.getByText("Your role does not include this page")).toBeVisible();
    await (await openWith(viewer, "Account: On Call", "menu")).getByRole("menuitem", { name: "Sign out" }).click();
    await expect(viewer).toHaveURL(`${publicUrl}/sign-in`);
  });

  await test.step("an alert's link survives sign-in, and a wrong password", async () => {
    const receiver = createServer().listen(0, "127.0.0.1").unref();
    await once(receiver, "listening");
    const delivery = once(receiver, "request");
    const url = `http://127.0.0.1:${receiver.address().port}/`;
    const channel = await admin.json("POST", "/api/v1/channels", { type: "webhook", name: "Pager", url });
    await admin.json("POST", "/api/v1/alert-rules", {
      name: "Cut off",
      metric: "truncated_rate",
      threshold: 0.2,
      window_minutes: 15,
      min_calls: 5,
      for_minutes: 0,
      filter: "service=checkout&model=gpt-4o",
      channel_ids: [channel.id],
    });
    const [request, response] = await delivery;
    const { link } = (await json(request)).data;
    response.end();
    receiver.close();

    expect(link).toMatch(/\/traces\?.*outcome=truncated.*from=/);
    await viewer.goto(link);
    await signInOn(viewer, "viewer@example.com", "not the password");
    await expect(viewer.getByText("The email or password is wrong.")).toBeVisible();
    await expectAccessible(viewer);
    await signInOn(viewer, "viewer@example.com");
    await expect(viewer).toHaveURL(link);
    await expect(viewer.getByRole("link", { name: "cut-off call" })).toHaveCount(10);
    await expect(viewer.getByRole("link", { name: "from local mode" })).toHaveCount(0);
  });

  await test.step("a revoked key and a removed member are out at once", async () => {
    expect(await stranger.bearer(key).send([call()])).toBe(200);
    await page.goto(`${publicUrl}/settings/keys`);
    await (await openWith(page, "Revoke Checkout")).getByRole("button", { name: "Revoke" }).click();
    await expect(page.getByRole("row", { name: /Checkout/ })).toContainText("Revoked");
    expect(await stranger.bearer(key).send([call()])).toBe(401);

    await page.goto(`${publicUrl}/settings/members`);
    await expectAccessible(page);
    await (await openWith(page, "Remove viewer@example.com")).getByRole("button", { name: "Remove" }).click();
    await expect(page.getByText("viewer@example.com")).toHaveCount(0);
    await viewer.reload();
    await expect(viewer.getByText("You are in no project yet.")).toBeVisible();
    await expect(viewer.getByRole("navigation", { name: "Main" })).toHaveCount(0);
  });

  await test.step("the audit log has each change, and no secret", async () => {
    await page.goto(`${publicUrl}/settings/audit`);
    await expect(page.getByRole("table", { name: "Audit log" }).locator("tbody tr")).toContainText([
      /Remove a member: viewer@example.com.*admin@example.com/,
      /Revoke an ingest key: Checkout/,
      /: Cut off.*threshold=0.2/,
      /: Pager.*type=webhook/,
      /Accept an invitation.*viewer@example.com/,
      /Invite someone: viewer@example.com.*role=viewer/,
      /Create an ingest key: Checkout/,
    ]);
    const logs = await Promise.all(["", "/server"].map((at) => admin.json("GET", `/api/v1${at}/audit-events`)));
    for (const secret of [key, PASSWORD, "http://127.0.0.1", "whsec_"]) {
      expect(JSON.stringify(logs) + server.output()).not.toContain(secret);
    }
  });
  expect([...faults, ...viewerFaults]).toEqual([]);
});
