import type { Page } from "@playwright/test";
import { call, expect, expectAccessible, type TestSpan, test } from "./support/test";

test.use({ viewport: { width: 1440, height: 900 } });

const verdict = (page: Page) => page.getByRole("region", { name: "What changed" });
const headline = (page: Page) => verdict(page).getByRole("heading", { level: 2 });
const UNKNOWN = { attributes: { "gen_ai.response.finish_reasons": [] } };

/** 600 calls over 150 minutes. A lower limit truncates summarize for the last hour, and chat is overloaded for half of that. */
function twoRises(): TestSpan[] {
  const now = Date.now();
  return Array.from({ length: 600 }, (_, position) => {
    const name = position % 2 === 0 ? "summarize" : "chat";
    const isLowered = name === "summarize" && position >= 360;
    const failed = name === "chat" && position >= 480 && position % 4 === 1;
    return call({
      name,
      failed,
      start: now - (604 - position) * 15_000,
      finish: isLowered && position % 4 === 0 ? "length" : "stop",
      attributes: {
        "gen_ai.request.max_tokens": isLowered ? 256 : 1024,
        ...(failed && { "lastword.error_kind": "overloaded" }),
      },
    });
  });
}

test("two rises each get a time, a reason and a fix on the first screen, and move nothing", async ({
  browser,
  page,
  project,
}) => {
  await project.send(twoRises());
  await page.goto(project.url("/"));
  await expect(headline(page)).toHaveText("Something is wrong: 2 rises are going on");
  const truncated = verdict(page)
    .getByRole("listitem")
    .filter({ hasText: /Truncated since .*\d\d:\d\d/ });
  const overloaded = verdict(page)
    .getByRole("listitem")
    .filter({ hasText: /overloaded since .*\d\d:\d\d/ });
  await expect(truncated).toContainText("max_tokens went from 1024 to 256");
  for (const [card, fix] of [
    [truncated, /^\/causes\/output_truncated\?.*summarize/],
    [overloaded, /^\/causes\/overloaded\?/],
  ] as const) {
    await expect(card).toBeInViewport({ ratio: 1 });
    await expect(card.getByRole("link", { name: "How to fix" })).toHaveAttribute("href", fix);
  }
  await verdict(page).locator("summary", { hasText: "Evidence" }).click();
  await verdict(page).locator("summary", { hasText: "Truncated at" }).click();
  await expect(verdict(page).getByRole("table", { name: "A good call beside a bad one" })).toBeVisible();
  await expectAccessible(page);
  await verdict(page).locator("summary", { hasText: "Evidence" }).click();

  // Without scripts, a page stays as it was before anything streamed in.
  await using context = await browser.newContext({ javaScriptEnabled: false });
  const waiting = await context.newPage();
  await waiting.goto(project.url("/?range=23h"));
  await expect(headline(waiting)).toHaveText("Looking for what changed…");
  for (const width of [1440, 900, 390]) {
    const heights = [page, waiting].map(async (one) => {
      await one.setViewportSize({ width, height: 900 });
      return (await verdict(one).boundingBox())?.height;
    });
    expect(new Set(await Promise.all(heights)).size, `at ${width} px`).toBe(1);
  }
});

test("all is well only while every ending is known and none is bad", async ({ page, project }) => {
  await project.send([call(), call()]);
  await page.goto(project.url("/"));
  await expect(headline(page)).toHaveText("Nothing went wrong in this range");
  await expect(verdict(page).getByRole("link", { name: /Set up alerts|Compare releases/ })).toBeInViewport();

  await project.send([call(UNKNOWN)]);
  await page.reload();
  await expect(headline(page)).toHaveText("Nothing is known to be wrong");
  await project.send([call(UNKNOWN), call(UNKNOWN)]);
  await page.reload();
  await expect(headline(page)).toHaveText("It is not known whether anything is wrong");
  await expect(verdict(page)).toContainText("3 of 5 runs cannot be judged");
  await expect(verdict(page).getByRole("link", { name: "Close the gap" })).toHaveAttribute("href", /^\/coverage/);
});

test("steady trouble leads to the fix of its largest issue, and an open incident comes before it", async ({
  page,
  request,
  project,
}) => {
  await project.send([call(), call({ name: "summarize", finish: "length" })]);
  await expect(async () => {
    await page.goto(project.url("/"));
    await expect(verdict(page).getByRole("listitem")).toContainText(/Truncated in summarize.*First seen/, {
      timeout: 2000,
    });
  }).toPass();
  await expect(headline(page)).toHaveText("No rise stands out, but 1 run ended badly");
  await expect(verdict(page).getByRole("link", { name: "How to fix" })).toHaveAttribute(
    "href",
    /output_truncated\?.*summarize/,
  );

  await request.post(project.url("/api/v1/incidents"), { data: { title: "Slow answers", filter: "service=checkout" } });
  await page.goto(project.url("/?service=checkout"));
  await expect(headline(page)).toHaveText("1 incident is open");
  await expect(verdict(page).getByRole("listitem").first()).toContainText("Slow answers since");
  await page.goto(project.url("/?operation=summarize"));
  await expect(headline(page)).toContainText("1 run ended badly");
  await expect(page.getByRole("link", { name: "1 open incident in the whole project: Slow answers" })).toBeVisible();
});
