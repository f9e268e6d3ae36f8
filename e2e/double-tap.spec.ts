import type { Locator, Page } from "@playwright/test";
import { call, expect, type ServedProject, test } from "./support/test";

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

const [QUICK_MS, SLOW_MS] = [120, 700];
/** By then the spot takes presses again, so only the layout can help. */
const AFTERTHOUGHT_MS = 2000;

const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

async function open(page: Page, url: string): Promise<void> {
  await page.goto(url);
  // A page saves the time zone once its script runs.
  await page.waitForFunction(() => document.cookie.includes("zone"));
  await page.waitForLoadState("networkidle");
}

/** Two touches with no wait for what is there, the second a little off. Gives the changes that the page asked for. */
async function doubleTap(target: Locator, gapMs: number, second?: () => Promise<void>): Promise<string[]> {
  const page = target.page();
  await target.tap({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  const changes: string[] = [];
  page.on(
    "request",
    (sent) => sent.method() !== "GET" && changes.push(`${sent.method()} ${sent.postData() ?? ""}`.trim()),
  );
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await page.waitForTimeout(gapMs);
  await second?.();
  await page.touchscreen.tap(x + width / 2 + 4, y + height / 2 - 3);
  await page.waitForTimeout(500);
  return [...changes];
}

async function create(project: ServedProject, path: string, body: object): Promise<string> {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(project.url(`/api/v1/${path}`), init);
  expect(response.status).toBe(201);
  return (await response.json()).id;
}

const RULE = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.2 };
const toState = (state: string) => [`PATCH {"state":"${state}"}`];

for (const gap of [QUICK_MS, SLOW_MS, AFTERTHOUGHT_MS]) {
  test(`two taps ${gap} ms apart make one change to an incident, an issue and a rule`, async ({ page, project }) => {
    await project.send([call({ finish: "length" })]);
    await open(page, project.url(`/incidents/${await create(project, "incidents", { title: "Cut-offs" })}`));
    expect(await doubleTap(button(page, "Acknowledge"), gap)).toEqual(toState("acknowledged"));
    expect(await doubleTap(button(page, "Resolve"), gap)).toEqual(toState("resolved"));
    expect(await doubleTap(button(page, "Reopen"), gap)).toEqual(toState("open"));

    const issues = async () => (await (await fetch(project.url("/api/v1/issues"))).json()).issues;
    await expect.poll(issues).toHaveLength(1);
    const [{ id }] = await issues();
    await open(page, project.url("/issues"));
    expect(await doubleTap(button(page, "Resolve"), gap)).toEqual([expect.stringContaining('"resolved"')]);
    await open(page, project.url(`/issues/${id}`));
    expect(await doubleTap(button(page, "Reopen"), gap)).toEqual([expect.stringContaining('"open"')]);
    expect(await doubleTap(button(page, "Resolve"), gap)).toEqual([expect.stringContaining('"resolved"')]);

    await open(page, project.url(`/alerts/rules/${await create(project, "alert-rules", RULE)}`));
    expect(await doubleTap(button(page, "Pause"), gap)).toEqual(['PATCH {"enabled":false}']);
    expect(await doubleTap(button(page, "Resume"), gap)).toEqual(['PATCH {"enabled":true}']);
  });
}

for (const gap of [QUICK_MS, SLOW_MS]) {
  test(`a second tap after ${gap} ms reaches neither a confirmation nor the next row`, async ({ page, project }) => {
    for (const name of ["A", "B"])
      await create(project, "channels", { type: "webhook", name, url: "http://127.0.0.1/unused" });
    await open(page, project.url("/alerts/channels"));
    const dialog = page.getByRole("dialog");
    // Where a dialog's button falls depends on the phone and the text, so it is put in the worst place.
    const [first, box] = [button(page, "Delete A"), await button(page, "Delete A").boundingBox()];
    await page.addStyleTag({
      content: `[role=dialog] { scale: none !important; transform: none !important; transition: none !important }
        [role=dialog] [type=submit] { position: fixed; left: ${box.x}px; top: ${box.y}px }`,
    });
    expect(await doubleTap(first, gap)).toEqual([]);
    expect(await button(dialog, "Delete").boundingBox()).toMatchObject({ x: box.x, y: box.y });

    const slidUp = async () => void (await page.waitForSelector('[aria-label="Delete A"]', { state: "detached" }));
    expect(await doubleTap(button(dialog, "Delete"), gap, slidUp)).toEqual(["DELETE"]);
    expect(await button(page, "Delete B").boundingBox()).toMatchObject({ y: box.y });
    await expect(dialog).toBeHidden();
  });
}

test("Enter, pressed twice, neither confirms nor undoes", async ({ page, project }) => {
  await project.send([call({ finish: "length" })]);
  const rule = await create(project, "alert-rules", RULE);
  await open(page, project.url(`/alerts/rules/${rule}`));
  await button(page, "Delete Cut-offs").press("Enter");
  await expect(page.getByRole("dialog")).toBeFocused();

  await open(page, project.url("/issues"));
  await button(page, "Resolve").press("Enter");
  await expect(page.getByRole("table").getByRole("status")).toBeFocused();
});

for (const device of ["mouse", "touchscreen"] as const) {
  test.describe(`with a ${device}`, () => {
    if (device === "mouse") test.use({ viewport: { width: 1440, height: 900 }, hasTouch: false, isMobile: false });

    test("quick presses on one spot all count where they change nothing stored", async ({ page, project }) => {
      await project.send([call({ model: "m1" })]);
      await open(page, project.url("/traces?model=m1&model=m2&model=m3"));
      const filters = page.getByRole("button", { name: /^Remove Model/ });
      await expect(filters).toHaveCount(3);
      const { x, y, width, height } = await filters.first().boundingBox();
      const spot = [x + width / 2, y + height / 2] as const;
      for (const left of [2, 1, 0]) {
        // A locator would wait for a covered spot to clear, and a person does not.
        await (device === "mouse" ? page.mouse.click(...spot) : page.touchscreen.tap(...spot));
        await page.waitForFunction((n) => document.querySelectorAll("[aria-label^='Remove Model']").length === n, left);
      }
    });
  });
}
