import type { Page } from "@playwright/test";
import { ROOT } from "./support/command";
import { loadDemo } from "./support/demo";
import { shell } from "./support/shell";
import { call, expect, expectAccessible, span, type TestSpan, test } from "./support/test";

const HOUR = 3_600_000;

function tile(page: Page, name: string) {
  return page.getByRole("list", { name: "Rates" }).getByRole("listitem", { name });
}

function answer(page: Page) {
  return page.getByRole("region", { name: "How runs ended" });
}

function figure(page: Page, name: string) {
  return page.locator("dl > div", { hasText: name });
}

/** In the last day: 40 calls, of which 10 are cut off, 2 fail and 1 is refused. In the day before: 1 of 200 is cut off. */
function traffic(): TestSpan[] {
  const now = Date.now();
  const request = (name: string, hoursAgo: number, release: string, user: string) =>
    span({
      name,
      start: now - hoursAgo * HOUR,
      durationMs: 9000,
      attributes: { "user.id": user },
      resource: { "service.name": "docs", "service.version": release },
    });
  const requests = (count: number, hoursAgo: number, release: string, finish: string) =>
    Array.from({ length: count }, (_, index) => request("summarize", hoursAgo, release, `user-${index % 4}`)).flatMap(
      (parent) => [parent, call({ parent, finish })],
    );
  const retried = request("<b>chat</b>, & more", 5, "v1", "user-9");
  const rateLimited = {
    "error.type": "RateLimitError",
    "gen_ai.usage.input_tokens": 0,
    "gen_ai.usage.output_tokens": 0,
  };
  return [
    ...requests(199, 30, "v1", "stop"),
    ...requests(1, 30, "v1", "length"),
    ...requests(26, 10, "v1", "stop"),
    ...requests(10, 2, "v2", "length"),
    retried,
    call({ parent: retried, failed: true, durationMs: 100, attributes: rateLimited }),
    call({ parent: retried, start: retried.start + 2000 }),
    call({ failed: true, attributes: rateLimited }),
    call({ model: "house-model", finish: "refusal" }),
  ];
}

test("the demo's incident leads from the overview to the changed limit and a value to set, and fails the gate", async ({
  baseURL,
  page,
  project,
}) => {
  test.slow();
  await page.goto(project.url("/"));
  await expect(page.getByText("Waiting for the first model call")).toBeVisible();
  await loadDemo(page.request);

  await page.goto("/?project=demo");
  await expect(tile(page, "Truncated")).toContainText("up from");
  const changed = page.locator("#what-changed");
  await expect(changed).toContainText("On summarize, max_tokens went from 1024 to 256 with release v42");
  await expect(changed.getByRole("heading", { name: /Truncated/ })).toHaveCount(1);
  // The demo's traffic differs with the clock, and a third rise may take the second card.
  await changed.getByText(/^Evidence/).click();
  await expect(changed.getByRole("listitem").filter({ hasText: "Step limit at" })).toContainText(/prompt version/i);
  await changed
    .getByRole("listitem")
    .filter({ hasText: "v42" })
    .first()
    .getByRole("link", { name: "How to fix" })
    .click();

  const diagnosis = page.getByRole("region", { name: "Diagnosis" });
  await expect(diagnosis.getByRole("heading")).toHaveText("The limit was lowered from 1024 to 256 in release v42");
  await expect(diagnosis.getByRole("img", { name: /^Output tokens/ })).toContainText("Limit 256");
  const suggested = await diagnosis.getByRole("region", { name: "Suggested limit" }).locator("strong").innerText();
  // One answer in a hundred wants about 1,000 tokens.
  expect([1536, 2048]).toContain(Number(suggested));

  await diagnosis.getByRole("link", { name: /^Raise the output limit/ }).click();
  await expect(page.locator("#raise-limit pre")).toBeInViewport();
  await expect(page.locator("#raise-limit pre")).toContainText(`max_completion_tokens: ${suggested}`);

  await page.goto("/?project=demo");
  await changed.getByRole("link", { name: "Compare v42" }).first().click();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("v42 is worse than v41");
  const check = `node bin/lastword.js check --url ${baseURL} --project demo --candidate`;
  expect(await shell(`${check} v42 || echo "exit $?"`, ROOT)).toMatch(/^FAIL: v42 is worse than v41.*exit 1\n/s);
  expect(await shell(`${check} v41`, ROOT)).toMatch(/^PASS: v41 /);
});

test("the overview's numbers are right, and each agrees with the list that it links to", async ({ page, project }) => {
  test.slow();
  await project.send(traffic());
  await page.goto(project.url("/"));
  await expect(answer(page).getByRole("heading")).toHaveText("69.2% of 39 runs were answered");
  await expect(answer(page).getByRole("listitem")).toHaveText(["Truncated 10", "Refusal 1", "Failed 1"]);
  await expect(tile(page, "Bad outcomes")).toContainText("32.5%13 of 40");
  await expect(tile(page, "Truncated")).toContainText("25%10 of 40up from 0.5%");
  await expect(tile(page, "Blocked")).toContainText("0%0 of 40was 0%");
  await expect(figure(page, "Reached the user")).toHaveText("Reached the user12 runs1 call repaired by a retry");
  await expect(figure(page, "Users affected")).toHaveText("Users affected42 runs had no user.id");
  await expect(figure(page, "Tokens spent")).toContainText("12.5K");
  // Ten calls of 900 tokens in at $2.50 a million, and 256 out at $10.
  await expect(figure(page, "Money spent")).toHaveText("Money spent$0.05Without 980 tokens that have no price");
  await expect(page.getByRole("row", { name: /^house-model/ })).toHaveText("house-model–100%1 of 1");
  await expect(page.getByRole("table", { name: "By release" }).getByRole("row").nth(1)).toHaveText(
    "v2docs100%10 of 10",
  );
  await expect(page.getByRole("link", { name: "Compare release v2 of docs" }).first()).toHaveText("v2");
  await expectAccessible(page);

  const links = await page
    .locator('a[title^="Open the traces of"]')
    .evaluateAll((all) =>
      all.map((link) => ({ href: link.getAttribute("href") ?? "", title: link.title, text: link.textContent ?? "" })),
    );
  expect(links.length).toBeGreaterThan(60);
  const callsOf = (title: string) => Number(title.replace(/\D/g, ""));
  for (const [href, title] of new Map(links.map((link) => [link.href, link.title]))) {
    const html = await (await page.request.get(href)).text();
    expect(html, href).toMatch(new RegExp(`>${title.replace("Open the traces of ", "")}( in |<)`));
  }
  const counts = links.filter(({ text, href }) => /^\d+$/.test(text) && !href.includes("ending="));
  expect(counts.map(({ text }) => Number(text))).toEqual(counts.map(({ title }) => callsOf(title)));

  await tile(page, "Truncated").getByRole("link", { name: "25%" }).click();
  await expect(page.getByRole("heading", { name: "10 calls in 10 traces" })).toBeVisible();
});

test("the overview narrows by outcome, value and time, and a bar opens its traces", async ({ page, project }) => {
  await project.send(traffic());
  await page.goto(project.url("/"));
  await page.getByRole("navigation", { name: "Outcome" }).getByRole("link", { name: "Failed" }).click();
  await expect(page.getByRole("table", { name: "By service" }).getByRole("row", { name: "docs" })).toHaveText(
    "docs2.6%1 of 38",
  );
  await page.getByRole("combobox", { name: "Service" }).selectOption("checkout");
  await expect(tile(page, "Failed")).toContainText("50%1 of 2No calls before");

  const chart = page.getByRole("img", { name: /^Failed, as a share/ });
  const box = await chart.boundingBox();
  if (!box) throw new Error("The chart has no size");
  await page.mouse.move(box.x + box.width * 0.9, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width + 20, box.y + 20);
  await page.mouse.up();
  await expect(page).toHaveURL(/\/\?outcome=failed&service=checkout&from=.*&to=/);

  // The calls are a minute old, so they are in the last bar or the one before.
  await expect(async () => {
    await chart.press("ArrowLeft");
    await expect(page.getByText("Of 2 calls")).toBeVisible({ timeout: 500 });
  }).toPass();
  await chart.press("Enter");
  await expect(page.getByRole("heading", { name: "1 call in 1 trace" })).toBeVisible();
});

test("under an ending the overview counts runs", async ({ page, project }) => {
  await project.send(traffic());
  await page.goto(project.url("/"));
  await page.getByRole("navigation", { name: "Count" }).getByRole("link", { name: "Runs" }).click();
  await page.getByRole("navigation", { name: "Outcome" }).getByRole("link", { name: "All bad runs" }).waitFor();
  await page.getByRole("navigation", { name: "Outcome" }).getByRole("link", { name: "Failed" }).click();
  await expect(page).toHaveURL(/ending=failed/);
  // The call that failed here was repaired by a retry.
  await expect(page.getByRole("table", { name: "By service" }).getByRole("row", { name: "docs" })).toHaveText(
    "docs0%0 of 37",
  );
  await expect(figure(page, "Reached the user")).toContainText("1 run");
  await expectAccessible(page);
});

test("runs that are running, unknown or without calls are told as they are", async ({ page, project }) => {
  await project.send([call({ parent: span(), failed: true })]);
  await page.goto(project.url("/"));
  await expect(answer(page)).toContainText("No run has finished in this rangeRunning1 run");

  await project.send([1, 2].map(() => call({ attributes: { "gen_ai.response.finish_reasons": [] } })));
  await page.reload();
  await expect(answer(page).getByRole("heading")).toHaveText("It is not known whether 2 runs got an answer");

  await project.send([
    span({
      resource: { "service.name": "agents" },
      attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "planner" },
    }),
  ]);
  await page.goto(project.url("/?service=agents"));
  await expect(answer(page).getByRole("heading")).toHaveText("100% of 1 run was answered");
  await expect(page.getByText("No model call was traced here")).toBeVisible();
});

test("the overview fits a phone in the dark, and shows no rate where there are no calls", async ({ page, project }) => {
  await project.send(traffic());
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(project.url("/"));
  await expect(figure(page, "Users affected")).toContainText("no user.id");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  await expectAccessible(page);

  await page.goto(project.url("/?model=absent"));
  await expect(page.getByText("No model calls match in this time range")).toBeVisible();
  await expect(page.getByText("0%")).toHaveCount(0);
  await page.goto(project.url("/?range=soon"));
  await expect(page.getByText('"soon" is not a range')).toBeVisible();
});
