import { call, expect, expectAccessible, test } from "./support/test";
import { rows, spanDetail, visit } from "./support/trace-pages";

const say = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
const ANSWER = "<img src=x> The parcel left the dep";

function cutOff(attributes = {}) {
  const messages = {
    "gen_ai.input.messages": say("user", "Where is my parcel?"),
    "gen_ai.output.messages": say("assistant", ANSWER),
  };
  return call({ finish: "length", attributes: { ...messages, ...attributes } });
}

async function save(page, button) {
  await page.getByRole("button", { name: button }).click();
  await expect(page.getByRole("status").filter({ hasText: "Saved" })).toBeVisible();
}

test("capture is off until it is turned on, and then shows the conversation with its cut", async ({
  page,
  project,
}) => {
  const stored = async ({ traceId }) => {
    await page.goto(project.url(`/traces/${traceId}`));
    await expect(spanDetail(page)).toContainText("Truncated");
    return spanDetail(page);
  };
  const choose = async (name) => {
    await page.goto(project.url("/settings/content"));
    await expect(page.getByRole("radio", { name })).not.toBeChecked();
    await page.getByRole("radio", { name }).check();
    await save(page, "Save capture");
  };
  const [before, during, after] = [cutOff(), cutOff(), cutOff()];

  await project.send([before]);
  await choose(/^Outcomes and content/);
  await expectAccessible(page);
  await project.send([during]);
  await choose(/^Outcomes only/);
  await project.send([after]);

  await expect(await stored(during)).toContainText(`Where is my parcel?Answer${ANSWER}Truncated here`);
  await expect(await stored(before)).not.toContainText("parcel");
  await expect(await stored(after)).not.toContainText("parcel");
});

test("a kept key is stored with capture off, and filters the list", async ({ page, project }) => {
  await page.goto(project.url("/settings/content"));
  const keys = page.getByLabel("Attribute keys");
  await expect(page.getByRole("button", { name: "Save keys" })).toBeEnabled();
  await keys.fill("x".repeat(201));
  await page.getByRole("button", { name: "Save keys" }).click();
  await expect(page.getByText("An attribute key has at most 200 characters.")).toBeVisible();
  await keys.fill("input.value");
  await save(page, "Save keys");
  await expect(page.getByText("Senders put prompts or answers in input.value.")).toBeVisible();
  await keys.fill(" tenant.id, plan\n\nplan\n");
  await save(page, "Save keys");
  await page.reload();
  await expect(keys).toHaveValue("tenant.id\nplan");

  await project.send(["acme", "acme", "globex"].map((tenant) => cutOff({ "tenant.id": tenant, note: "private" })));
  await visit(page, project.url("/traces"));
  const filters = page.getByRole("complementary", { name: "Filters" });
  await filters.getByText("tenant.id").click();
  await filters.getByLabel("Filter by tenant.id").fill("acme");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "2 calls in 2 traces" })).toBeVisible();
  await expect(page).toHaveURL(/attr\.tenant\.id=acme/);

  await rows(page).first().getByRole("link").first().click();
  await expect(spanDetail(page)).toContainText("acme");
  await expect(spanDetail(page)).not.toContainText("private");
});

test("turning capture off offers to erase what was captured", async ({ page, request, project }) => {
  const capture = (capture_content) => request.patch(project.url("/api/v1/project"), { data: { capture_content } });
  const erase = (confirm) => request.post(project.url("/api/v1/erasure"), { data: { confirm } });
  const captured = cutOff();
  await capture(true);
  await project.send([captured]);
  expect([(await erase(project.slug)).status(), (await erase("another")).status()]).toEqual([409, 400]);

  await page.goto(project.url("/settings/content"));
  await page.getByRole("radio", { name: /^Outcomes only/ }).check();
  await save(page, "Save capture");
  await page.getByRole("button", { name: "Erase stored content" }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Erase content" }).click();
  await expect(page.getByText("Erasing: 0 of 1 trace done")).toBeVisible();
  expect((await capture(true)).status()).toBe(409);
  await expect(page.getByText(/^Last erased on .*, in 1 trace/)).toBeVisible({ timeout: 30_000 });

  await page.goto(project.url(`/traces/${captured.traceId}`));
  await expect(spanDetail(page)).toContainText("Truncated");
  await expect(spanDetail(page)).not.toContainText("parcel");
  expect(await (await request.get(project.url("/api/v1/audit-events"))).text()).toContain("Erase stored content");
});
