import { randomBytes } from "node:crypto";
import { openWith } from "./support/team";
import { call, expect, expectAccessible, span, test } from "./support/test";

const DAY_MS = 86_400_000;

async function counts(request, project) {
  const { calls } = await (await request.get(project.url("/api/v1/metrics?range=7d"))).json();
  const { traces } = await (await request.get(project.url("/api/v1/traces?range=30d"))).json();
  return { calls, traces: traces.length };
}

test("a project is created, renamed and deleted, and its slug can then start afresh", async ({
  page,
  request,
  project,
}) => {
  const suffix = randomBytes(4).toString("hex");
  const slug = `cafe-bot-${suffix}`;
  await page.goto(project.url("/settings"));
  await expect(page.getByRole("button", { name: "Save" })).toBeEnabled();
  await expectAccessible(page);
  await page.getByRole("button", { name: "New project" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill(`Café <b>bot ${suffix}`);
  await expect(dialog.getByLabel("Slug")).toHaveValue(`cafe-b-bot-${suffix}`);
  await dialog.getByLabel("Slug").fill(project.slug);
  await dialog.getByRole("button", { name: "Create project" }).click();
  await expect(dialog.getByLabel("Slug")).toHaveAccessibleDescription(/already a project/);
  await expect(dialog.getByLabel("Slug")).toBeFocused();
  await dialog.getByLabel("Slug").fill(slug);
  await dialog.getByRole("button", { name: "Create project" }).click();
  await expect(page.getByRole("button", { name: `Project: Café <b>bot ${suffix}` })).toBeVisible();

  await page.goto(`/settings?project=${slug}`);
  await expect(page.getByRole("button", { name: "Save" })).toBeEnabled();
  await page.getByLabel("Name").fill("Renamed");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Project: Renamed" })).toBeVisible();

  await page.getByRole("button", { name: "Delete project" }).click();
  await expect(dialog.getByRole("button", { name: "Delete this project" })).toBeDisabled();
  await dialog.getByRole("textbox").fill(slug);
  await dialog.getByRole("button", { name: "Delete this project" }).click();
  await expect(page.getByRole("button", { name: "Project: Default" })).toBeVisible();
  expect((await request.get(`/api/v1/project?project=${slug}`)).status()).toBe(404);
  expect((await request.post("/api/v1/projects", { data: { slug } })).status()).toBe(201);
});

test("the API names a wrong setting, and deletes no project without its slug", async ({ request, project }) => {
  const patch = (data) => request.patch(project.url("/api/v1/project"), { data });
  const wrong = await (await patch({ name: " ", retention_days: 1.5, kept_attributes: [""] })).json();
  expect(wrong.errors.map(({ field }) => field)).toEqual(["name", "retention_days", "kept_attributes.0"]);
  expect((await (await patch({ retention: 7 })).json()).detail).toContain('"retention"');
  expect(await (await patch({})).json()).toMatchObject({ retention_days: null, effective_retention_days: 30 });
  for (const query of ["", "?confirm=other"]) {
    expect((await request.delete(project.url(`/api/v1/project${query}`))).status()).toBe(400);
  }

  await patch({ kept_attributes: ["tenant"] });
  const next = call({ attributes: { tenant: "acme" } });
  await project.send([next]);
  const { spans } = await (await request.get(project.url(`/api/v1/traces/${next.traceId}`))).json();
  expect(spans[0].attributes.tenant).toBe("acme");
});

test("retention, a user's deletion and a trace's deletion each leave the list and the counts agreeing", async ({
  page,
  request,
  project,
}) => {
  const [ada, single] = [{ attributes: { "user.id": "ada@example.com" } }, call()];
  await project.send([call({ start: Date.now() - 9 * DAY_MS }), call(ada), call(ada), single, call()]);
  await page.goto(project.url("/settings/data"));
  await expect(page.getByRole("row", { name: project.slug })).toContainText(/5\s*[\d.]+ [kM]?B/);
  await expect(page.getByRole("button", { name: "Save" })).toBeEnabled();
  await page.getByLabel("Keep traces").selectOption("For a number of days");
  await page.getByLabel("Days", { exact: true }).fill("7");
  await expect(page.getByText("Traces older than 7 days will be deleted")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Days", { exact: true }).press("Enter");
  await expect(page.getByLabel("Delete them")).toBeFocused();
  await page.getByLabel("Delete them").check();
  await page.getByRole("button", { name: "Save and delete older traces" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  expect(await counts(request, project)).toEqual({ calls: 4, traces: 4 });
  // The hourly rates outlive the traces.
  expect((await (await request.get(project.url("/api/v1/metrics?range=30d"))).json()).calls).toBe(5);

  await page.getByLabel("User id").fill("ada@example.com");
  await page.getByRole("button", { name: "Find traces" }).click();
  await page.getByRole("button", { name: "Delete 2 traces" }).click();
  await expect(page.getByText("Deleted 2 traces")).toBeVisible();
  expect(await counts(request, project)).toEqual({ calls: 2, traces: 2 });

  await page.goto(project.url(`/traces/${single.traceId}`));
  // A click before the page's script has loaded does nothing.
  await expect(async () => {
    if (await page.getByRole("dialog").isHidden())
      await page.getByRole("button", { name: "Delete trace" }).click({ timeout: 1000 });
    await expect(page.getByRole("dialog")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("1 call in 1 trace")).toBeVisible();
  expect(await counts(request, project)).toEqual({ calls: 1, traces: 1 });
  expect((await request.delete(project.url(`/api/v1/traces/${single.traceId}`))).status()).toBe(404);
});

test("namesakes are told apart, and deleting a project counts what goes with it", async ({
  page,
  request,
  project,
}) => {
  const [name, twin] = [`Twin ${randomBytes(4).toString("hex")}`, `${project.slug}-eu`];
  await request.patch(project.url("/api/v1/project"), { data: { name } });
  await request.post("/api/v1/projects", { data: { slug: twin, name } });
  await project.send([call({ start: Date.now() - 9 * DAY_MS }), call(), span()]);
  const create = async (path: string, data: object) =>
    expect(await request.post(project.url(`/api/v1/${path}`), { data })).toBeOK();
  await create("views", { name: "Mine", query: "outcome=truncated" });
  await create("incidents", { title: "Slow answers" });
  await create("alert-rules", { name: "Many", metric: "truncated_rate", threshold: 0.5 });
  const { alert_rules: rules } = await (await request.get(project.url("/api/v1/alert-rules"))).json();

  await page.goto(project.url("/settings"));
  const menu = await openWith(page, `Project: ${name}, ${project.slug}`, "menu");
  await expect(menu.getByRole("menuitem", { name })).toHaveText([name + project.slug, name + twin]);
  await page.keyboard.press("Escape");
  await expect((await openWith(page, "Delete project")).getByRole("listitem")).toHaveText([
    "3 traces",
    "1 incident",
    new RegExp(`^${rules.length} alert rule`),
    "1 saved view",
    /its settings/,
  ]);
  await expectAccessible(page);
});
