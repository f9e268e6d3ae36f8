import { call, expect, expectAccessible, span, test } from "./support/test";

test("a template from the settings puts its link on a trace and on its spans", async ({ page, request, project }) => {
  const root = span({ attributes: { "session.id": "a/b?c" } });
  const child = call({ parent: root, finish: "length" });
  await project.send([root, child]);
  await page.goto(project.url("/settings"));
  await expect(page.getByRole("button", { name: "Save" })).toBeEnabled();
  const templates = [
    ["Sessions", "https://tool.example/sessions/{session}"],
    ["Users", "https://tool.example/users/{user}"],
    ["Spans", "https://tool.example/spans/{spanId}"],
  ];
  for (const [name, url] of templates) {
    await page.getByRole("button", { name: "Add a link" }).click();
    await page.getByLabel("Open in").last().fill(name);
    await page.getByLabel("URL").last().fill(url);
  }
  const [save, lastUrl] = [page.getByRole("button", { name: "Save links" }), page.getByLabel("URL").last()];
  await save.click();
  await expect(lastUrl).toHaveAccessibleDescription(/\{spanId\} is not a placeholder/);
  await lastUrl.fill("https://tool.example/spans/{span_id}");
  await save.click();
  await expect(page.getByText("Saved")).toBeVisible();
  await expectAccessible(page);

  const link = (name) => page.getByRole("link", { name: `Open in ${name}` });
  for (const path of [`/traces/${root.traceId}`, `/traces?trace=${root.traceId}`]) {
    await page.goto(project.url(path));
    await expect(link("Sessions")).toHaveAttribute("href", "https://tool.example/sessions/a%2Fb%3Fc");
    await expect(link("Spans")).toHaveAttribute("href", `https://tool.example/spans/${child.spanId}`);
    await expect(link("Users")).toHaveCount(0);
  }
  const other = await request.get(project.url(`/api/ui/traces/${root.traceId}/spans/${root.spanId}`));
  expect((await other.json()).links).toEqual([{ name: "Spans", url: `https://tool.example/spans/${root.spanId}` }]);

  await page.goto(project.url("/settings"));
  await expect(save).toBeEnabled();
  await page.getByRole("button", { name: "Remove link 1" }).click();
  await save.click();
  await expect(page.getByText("Saved")).toBeVisible();
  const { link_templates: saved } = await (await request.get(project.url("/api/v1/project"))).json();
  expect(saved.map(({ name }) => name)).toEqual(["Users", "Spans"]);
});
