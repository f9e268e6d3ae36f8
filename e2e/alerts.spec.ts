import type { APIRequestContext } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import { answer, type Receiver, startReceiver } from "@/testing/receiver";
import { test as base, call, expect, expectAccessible, type ServedProject } from "./support/test";

const test = base.extend<{ receiver: Receiver }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  receiver: async ({}, use) => {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver[Symbol.asyncDispose]();
  },
});

const calls = (count: number, options?: Parameters<typeof call>[0]) =>
  Array.from({ length: count }, () => call(options));

async function create(request: APIRequestContext, project: ServedProject, path: string, data: object) {
  const response = await request.post(project.url(`/api/v1/${path}`), { data });
  expect(response.status(), await response.text()).toBe(201);
  return response.json();
}

test("a burst of cut-offs goes from a webhook to the same count on a phone, and its incident to resolved", async ({
  page,
  context,
  request,
  project,
  receiver,
}) => {
  const channel = await create(request, project, "channels", { type: "webhook", name: "On call", url: receiver.url });
  const rule = await create(request, project, "alert-rules", {
    ...{
      name: "Cut-offs",
      metric: "truncated_rate",
      threshold: 0.2,
      window_minutes: 10,
      min_calls: 20,
      for_minutes: 0,
    },
    ...{ filter: "service=checkout", channel_ids: [channel.id] },
  });
  await project.send([...calls(24, { finish: "length", attributes: { "user.id": "u1" } }), ...calls(16)]);

  await expect.poll(() => receiver.received.length).toBe(1);
  const [{ body, headers, json }] = receiver.received;
  expect(new Webhook(channel.secret).verify(body, headers as Record<string, string>)).toMatchObject({
    type: "alert.firing",
    data: { rule_id: rule.id, metric: "truncated_rate", value: 0.6, count: 24, calls: 40, cause: "output_truncated" },
  });
  const listed = await request.get(`/api/v1/traces${new URL(json.data.link).search}`);
  expect((await listed.json()).traces).toHaveLength(24);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(json.data.link);
  await expect(page.getByRole("heading", { name: "24 calls in 24 traces" })).toBeInViewport();

  await page.getByRole("link", { name: "Incident Cut-offs Open" }).click();
  await expect(page).toHaveURL(json.data.incident_link);
  await expect(page.getByRole("heading", { name: "Truncated 60% (24 of 40 calls)" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "How to fix it" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Issues" }).getByRole("listitem")).toHaveCount(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  const timeline = page.getByRole("list", { name: "Timeline" });
  await page.getByRole("textbox", { name: "Note" }).fill("Raised <max_tokens> to 1024");
  await page.getByRole("button", { name: "Add the note" }).click();
  await expect(timeline).toContainText("Raised <max_tokens> to 1024");
  await page.getByRole("button", { name: "Acknowledge" }).click();
  await expect(timeline).toContainText("Acknowledged");

  await project.send(calls(120));
  await expect.poll(() => receiver.received.map(({ json }) => json.type)).toEqual(["alert.firing", "alert.resolved"]);
  await expect(timeline).toContainText("Enough good calls have arrived");
  const { incidents } = await (await request.get(project.url("/api/v1/incidents"))).json();
  expect(incidents).toMatchObject([{ id: json.data.incident_id, state: "resolved", cause: "output_truncated" }]);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy summary" }).click();
  const summary = await page.evaluate(() => navigator.clipboard.readText());
  for (const part of [
    "# Cut-offs",
    "- State: Resolved",
    "## How to fix it",
    "24 traces, 1 user",
    "Raised \\<max\\_tokens\\>",
  ])
    expect(summary).toContain(part);
});

test("Alert on this makes a rule from a list, with a preview and errors on its fields", async ({ page, project }) => {
  const bursts = [2, 20, 50].flatMap((hours) => {
    const start = Date.now() - hours * 3_600_000;
    return [
      ...calls(15, { start, finish: "length" }),
      ...calls(45, { start }),
      ...calls(60, { start: start + 2_700_000 }),
    ];
  });
  await project.send(bursts);
  await page.goto(project.url("/traces?outcome=truncated&service=checkout"));
  await page.getByRole("link", { name: "Alert on this" }).click();

  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText(
    "Fires when the truncated rate for service checkout is above 5% over 30 minutes, with at least 60 calls.",
  );
  await expect(preview).toContainText("Would have fired 3 times");
  await expectAccessible(page);

  const threshold = page.getByLabel("Threshold", { exact: true });
  await page.getByLabel("Name").fill("Checkout cut-offs");
  await threshold.fill("150");
  await page.getByRole("button", { name: "Create rule" }).click();
  await expect(threshold).toHaveAccessibleDescription(/0% to 100%/);
  await expect(threshold).toBeFocused();
  await expect(page.getByLabel("Name")).toHaveValue("Checkout cut-offs");

  await threshold.fill("30%");
  await expect(preview).toContainText("Would not have fired");
  await page.getByRole("button", { name: "Create rule" }).click();
  const rules = page.getByRole("list", { name: "Rules" }).getByRole("listitem");
  await expect(rules).toHaveText([/Cannot judge.*Checkout cut-offs.*above 30%/]);

  const offer = page.getByRole("region", { name: "Recommended" });
  await expect(offer).toContainText("Error rate, Bad run rate, Outcomes no longer reported, Traffic stopped");
  await offer.getByRole("button", { name: "Add recommended rules" }).click();
  await expect(rules).toHaveCount(10);
  await expect(offer).toBeHidden();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Checkout cut-offs" }).click();
  await expect(threshold).toHaveValue("30");
  await page.getByRole("button", { name: "Silence" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Silence" }).click();
  await expect(page.getByText("Silenced until")).toBeVisible();
  await page.getByRole("button", { name: "Delete Checkout cut-offs" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(rules).toHaveCount(9);
});

test("a channel shows its secret once, can be tested, and is flagged while it fails", async ({
  page,
  request,
  project,
  receiver,
}) => {
  await page.goto(project.url("/alerts/channels"));
  const dialog = page.getByRole("dialog");
  await expect(async () => {
    await page.getByRole("button", { name: "Add a channel" }).click();
    await expect(dialog).toBeVisible({ timeout: 1000 });
  }).toPass();
  await dialog.getByLabel("Name").fill("Ops hook");
  await dialog.getByLabel("URL").fill("example.com/hook");
  await dialog.getByRole("button", { name: "Add channel" }).click();
  await expect(dialog.getByLabel("URL")).toHaveAccessibleDescription("Give an http or https URL.");
  await expect(dialog.getByLabel("Name")).toHaveValue("Ops hook");
  await expectAccessible(page);
  await dialog.getByLabel("URL").fill(receiver.url);
  await dialog.getByRole("button", { name: "Add channel" }).click();
  const secret = await dialog.getByText(/^whsec_/).innerText();
  await dialog.getByRole("button", { name: "Done" }).click();

  receiver.answers.push(answer(500));
  const channels = page.getByRole("list", { name: "Channels" });
  await page.getByRole("button", { name: "Test Ops hook" }).click();
  await expect(channels).toContainText(/Failing.*HTTP 500/);
  for (const path of ["/alerts/channels", "/api/v1/channels", "/api/v1/deliveries"]) {
    const text = await (await request.get(project.url(path))).text();
    for (const hidden of [secret, "secret-path"]) expect(text).not.toContain(hidden);
  }

  await page.getByRole("link", { name: "Deliveries" }).click();
  await expect(page.getByText("Notifications are not reaching Ops hook")).toBeVisible();
  await page.getByText("Test from Lastword").click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Try again now" }).click();
  await expect(page.getByRole("list", { name: "Deliveries" })).toContainText("Delivered");
  await expect(page.getByText("Notifications are not reaching")).toBeHidden();
  const { body, headers } = receiver.received[1];
  expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toMatchObject({ type: "alert.test" });
});

test("an incident is opened, resolved and reopened by hand", async ({ page, project }) => {
  await project.send([...calls(3, { finish: "content_filter" }), ...calls(7)]);
  await page.goto(project.url("/incidents/new?outcome=blocked"));
  await page.getByRole("button", { name: "Open the incident" }).click();
  await expect(page.getByLabel("Title")).toHaveAccessibleDescription("Give the incident a title.");
  await page.getByLabel("Title").fill("Blocked answers");
  await page.getByRole("button", { name: "Open the incident" }).click();
  await expect(page.getByRole("heading", { name: "Blocked 30% (3 of 10 calls)" })).toBeVisible();
  await page.getByRole("button", { name: "Resolve" }).click();
  await page.getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByRole("list", { name: "Timeline" }).getByRole("listitem")).toHaveText([
    /^Opened/,
    /^Resolved/,
    /^Reopened/,
  ]);
  await page.getByRole("main").getByRole("link", { name: "Incidents" }).click();
  await expect(page.getByRole("list", { name: "Incidents" })).toContainText(/Blocked answers.*Open/);
  await expectAccessible(page);
});

test("an incident shows one rate, which is that of the list it links to", async ({ page, request, project }) => {
  await create(request, project, "alert-rules", {
    name: "Too short",
    metric: "truncated_rate",
    threshold: 0.2,
    for_minutes: 0,
  });
  const unknown = { attributes: { "gen_ai.response.finish_reasons": [] } };
  await project.send([...calls(24, { finish: "length" }), ...calls(16), ...calls(10, unknown)]);
  const rate = "Truncated 48% (24 of 50 calls)";
  const ratesShown = async () => (await page.getByRole("main").innerText()).match(/[\d.]+%(?= \(| of )/g);
  await page.goto(project.url("/incidents"));
  await expect(page.getByRole("list", { name: "Incidents" })).toContainText(rate, { timeout: 15_000 });
  expect(await ratesShown()).toEqual(["48%"]);
  await page.getByRole("link", { name: "Too short" }).click();
  await expect(page.getByText("It may be higher: how 10 calls ended is not known.")).toBeVisible();
  expect(await ratesShown()).toEqual(["48%"]);
  await page.getByRole("link", { name: rate }).click();
  await expect(page.getByRole("heading", { name: "24 calls in 24 traces" })).toBeVisible();
  await expect(page.getByText("48% of 50 calls")).toBeVisible();
});

test("rules give both figures or say that they cannot judge, and their lists go by the end", async ({
  page,
  request,
  project,
}) => {
  await create(request, project, "alert-rules", { name: "Cut-offs", metric: "truncated_rate", threshold: 0.1 });
  const spend = await create(request, project, "alert-rules", { name: "Spend", metric: "cost", threshold: 50 });
  await project.send([
    ...calls(40, { finish: "length", start: Date.now() - 660_000, durationMs: 600_000 }),
    ...calls(60),
    ...calls(900, { model: "our-own-model", attributes: { "gen_ai.response.finish_reasons": [] } }),
  ]);
  const rules = async () => (await (await request.get(project.url("/api/v1/alert-rules"))).json()).alert_rules;
  await expect.poll(async () => (await rules()).map(({ reading }) => reading?.calls)).toEqual([1000, 1000]);

  await page.goto(project.url(`/alerts/rules/${spend.id}`));
  await expect(
    page.getByText("In 1 hour it could not have judged").or(page.getByText("In 2 hours it could not")),
  ).toBeVisible();
  await page.goto(project.url("/alerts"));
  await expect(page.getByText("Too little of the cost is known to judge")).toBeVisible();
  await page.getByRole("link", { name: "4% (40 of 1,000 calls), and 40% of those with a known outcome" }).click();
  await expect(page.getByRole("heading", { name: "40 calls in 40 traces" })).toBeVisible();
  await page.getByRole("button", { name: "Remove Time When calls ended" }).click();
  await expect(page).not.toHaveURL(/at=end/);
  await expect(page.getByRole("heading", { name: "40 calls in 40 traces" })).toBeHidden();
});

test("an open editor keeps a channel that was added meanwhile, and a group's silence shows on its rule", async ({
  page,
  request,
  project,
  receiver,
}) => {
  await project.send(calls(25));
  const fields = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.1, group_by: "service" };
  const rule = await create(request, project, "alert-rules", fields);
  await page.goto(project.url(`/alerts/rules/${rule.id}`));
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Would not have fired");
  await page.getByLabel("Only if unusual").check();
  await page.getByLabel("Once per incident").check();
  const hook = { type: "webhook", name: "On call", url: receiver.url, add_to_rules: true };
  const channel = await create(request, project, "channels", hook);
  await page.getByRole("button", { name: /^Save/ }).click();
  const rules = page.getByRole("list", { name: "Rules" });
  await expect(rules).toContainText("and well above its usual");
  const saved = await (await request.get(project.url(`/api/v1/alert-rules/${rule.id}`))).json();
  expect(saved).toMatchObject({ channel_ids: [channel.id], only_if_unusual: true, once_per_incident: true });

  await rules.getByRole("link", { name: "Cut-offs" }).click();
  await page.getByRole("button", { name: "Silence" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Service").fill("chekout");
  await dialog.getByRole("button", { name: "Silence" }).click();
  await expect(dialog.getByLabel("Service")).toHaveAccessibleDescription(/no calls.*checkout/);
  await dialog.getByLabel("Service").fill("CHECKOUT");
  await dialog.getByRole("button", { name: "Silence" }).click();
  await expect(page.getByText(/checkout\s*silenced until/)).toBeVisible();
});
