import type { Page } from "@playwright/test";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { loadDemo } from "./support/demo";
import { expect, test } from "./support/test";

/** A reader needs three ideas: outcome, ending and fix. These were other names for them. */
const RETIRED = /.{0,40}\b(cut[ -]offs?|chips?|marks?|causes?)\b.{0,40}/gi;

const PAGES = ["/", "/traces", "/causes", "/issues", "/incidents", "/alerts", "/compare", "/coverage", "/settings"];

/** Folded text and labels for screen readers count. Code does not, as the API keeps its names. */
function wordsOn(page: Page): Promise<string> {
  return page.evaluate(() => {
    const body = document.body.cloneNode(true) as HTMLElement;
    for (const code of body.querySelectorAll("script, style, pre, code")) code.remove();
    const labels = [...body.querySelectorAll("[aria-label], [title]")].map(
      (element) => element.getAttribute("aria-label") ?? element.getAttribute("title"),
    );
    for (const element of body.querySelectorAll("*")) element.append(" ");
    return [document.title, body.textContent, ...labels].join("\n");
  });
}

test("no page of the demo uses a retired word", async ({ page, request }) => {
  test.slow();
  await loadDemo(request);
  const first = async (list: string, query = ""): Promise<Record<string, string>> =>
    (await (await request.get(`/api/v1/${list}?project=demo${query}`)).json())[list][0];
  // The demo's rules open it at their next evaluation.
  await expect.poll(() => first("incidents")).toBeDefined();
  const details = [
    `/traces/${(await first("traces", "&outcome=truncated")).trace_id}`,
    `/issues/${(await first("issues")).id}`,
    `/incidents/${(await first("incidents")).id}`,
  ];
  for (const path of [...PAGES, ...details, ...CAUSE_KEYS.map((key) => `/causes/${key}`)]) {
    expect((await page.goto(`${path}?project=demo`))?.status(), path).toBe(200);
    expect.soft((await wordsOn(page)).match(RETIRED), path).toBeNull();
  }
});
