import { call, expect, expectAccessible, test } from "./support/test";

test("a kept attribute becomes a facet, a breakdown and a grouping, for stored traces too", async ({
  page,
  request,
  project,
}) => {
  const patch = (data) => request.patch(project.url("/api/v1/project"), { data });
  const kept_attributes = ["new.Prompt", "a", "b", "c", "d", "e", "gen_ai.input.messages"];
  await patch({ kept_attributes });
  const flagged = { finish: "length", attributes: { "new.Prompt": true } };
  await project.send([call(flagged), call(flagged), call({ attributes: { "new.Prompt": false } })]);
  for (const [dimensions, cause] of [
    [["other"], "is not a kept attribute"],
    [kept_attributes.slice(0, 6), "at most 5"],
    [["gen_ai.input.messages"], "prompts or answers"],
  ])
    expect((await (await patch({ dimensions })).json()).errors[0].message).toContain(cause);
  expect((await (await patch({ dimensions: ["a", "a"] })).json()).dimensions).toEqual(["a"]);

  await page.goto(project.url("/settings/content"));
  await expect(page.getByRole("button", { name: "Save dimensions" })).toBeEnabled();
  await page.getByRole("checkbox", { name: "new.Prompt" }).check();
  await page.getByRole("button", { name: "Save dimensions" }).click();
  await expect(page.getByRole("group", { name: "Dimensions" }).getByText("Since")).toHaveCount(2);
  await expectAccessible(page);

  await page.goto(project.url("/"));
  const row = page.getByRole("table", { name: "By new.Prompt" }).getByRole("row", { name: /true/ });
  await row.getByRole("link", { name: "2", exact: true }).last().click();
  await expect(page).toHaveURL(/attr\.new\.Prompt=true/);
  const facet = page.getByRole("complementary", { name: "Filters" }).getByRole("group", { name: "new.Prompt" });
  await expect(facet.getByRole("checkbox", { name: "true 2" })).toBeChecked();
  await expect(facet.getByRole("checkbox", { name: "false 1" })).not.toBeChecked();

  await page.goto(project.url("/alerts/rules/new"));
  await expect(page.getByLabel("Group by").locator("option").last()).toHaveText("new.Prompt");

  const rule = { name: "Flagged", metric: "truncated_rate", threshold: 0.1, group_by: "attr.a", filter: "attr.b=1" };
  await expect(await request.post(project.url("/api/v1/alert-rules"), { data: rule })).toBeOK();
  await patch({ kept_attributes: ["b"] });
  await page.goto(project.url("/settings/content"));
  await expect(page.getByRole("list", { name: "Rules that need an attribute" }).getByRole("listitem")).toHaveText([
    "The rule Flagged needs b to stay kept.",
    "The rule Flagged cannot be measured, since a is not a dimension.",
  ]);
});
