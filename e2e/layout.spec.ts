import type { Locator } from "@playwright/test";
import { legibleText } from "./support/layout";
import { call, expect, expectAccessible, span, test } from "./support/test";
import { panel, rows, run, selectedSpan, visit } from "./support/trace-pages";

for (const width of [390, 320]) {
  test.describe(`on a phone ${width} px wide`, () => {
    test.use({ viewport: { width, height: 640 } });

    test("Next lands on the first row, and the current tab is in view", async ({ page, project }) => {
      await project.send(Array.from({ length: 220 }, (_, n) => run(`run ${n}`, n + 1, ["stop"])).flat());
      await visit(page, project.url("/traces"));
      const firstPage = await rows(page).count();
      await page.getByRole("button", { name: "Next page" }).click();
      await expect(rows(page).first()).toContainText(`run ${firstPage}`);
      await expect(rows(page).first()).toBeInViewport({ ratio: 0.9 });

      const tab = page.getByRole("navigation", { name: "Main" }).locator("[aria-current]");
      for (const path of ["/alerts", "/settings"]) {
        await page.goto(project.url(path));
        await expect(tab).toBeInViewport({ ratio: 1 });
      }
    });

    test("a span 20 levels deep can be read, and the buttons suit a finger", async ({ page, project }) => {
      const chain = [span({ name: "agent" })];
      while (chain.length < 20) chain.push(span({ parent: chain.at(-1), name: `step ${chain.length}` }));
      await project.send([...chain, call({ parent: chain.at(-1), finish: "length" })]);
      for (const path of [`/traces?trace=${chain[0].traceId}`, `/traces/${chain[0].traceId}`]) {
        await page.goto(project.url(path));
        await expect(selectedSpan(page)).toBeInViewport();
        expect(await legibleText(selectedSpan(page))).toContain("chat gpt-4oTruncated");
        const within = path.includes("?") ? panel(page) : page.getByRole("main");
        const buttons = within.locator(":is(button, a)[aria-label]:visible");
        const boxes = await buttons.evaluateAll((all) => all.map((button) => button.getBoundingClientRect().toJSON()));
        expect(boxes.length).toBeGreaterThan(4);
        expect(Math.min(...boxes.flatMap((box) => [box.width, box.height]))).toBeGreaterThanOrEqual(44);
      }
      await expectAccessible(page);
    });
  });
}

test("at 1280 px, long routes and releases can be told apart, and notes are whole", async ({ page, project }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const release = "3f786850e387550fdab836ed7e6dc881de23001b";
  const resource = { "service.name": "billing", "service.version": release };
  const endings = ["invoices", "refunds"];
  const tokens = { "gen_ai.request.max_tokens": 16_384, "gen_ai.usage.output_tokens": 16_384 };
  for (const ending of endings) {
    const root = span({ name: `POST /api/v2/organizations/{organization_id}/workspaces/{id}/${ending}`, resource });
    const blocked = call({ parent: root, finish: "content_filter" });
    await project.send([
      root,
      blocked,
      call({ parent: root, finish: "length", attributes: tokens, start: root.start + 9 }),
    ]);
  }

  await visit(page, project.url("/traces?outcome=truncated"));
  const lefts = (cells: Locator) => cells.evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().left));
  const table = page.getByRole("table", { name: "Traces" });
  expect(await lefts(rows(page).first().getByRole("cell"))).toEqual(await lefts(table.getByRole("columnheader")));
  expect(await legibleText(table.locator("thead"))).toMatch(/^Time.*Tokens$/);
  const facet = page.getByRole("group", { name: "Operation", includeHidden: true });
  await facet.evaluate((values) => values.closest("details")?.setAttribute("open", ""));
  for (const ending of endings) {
    const route = new RegExp(`POST .*/${ending}`);
    const row = await legibleText(rows(page).filter({ hasText: ending }));
    expect(row).toMatch(route);
    expect(row).toContain("16,384 / 16,384 tokens");
    expect(await legibleText(facet.locator("label", { hasText: ending }))).toMatch(route);
  }

  await page.goto(project.url("/"));
  for (const ending of endings) {
    const line = page.getByRole("table", { name: "By operation" }).getByRole("row", { name: ending });
    expect(await legibleText(line)).toMatch(new RegExp(`POST .*/${ending}`));
  }
  const line = page.getByRole("table", { name: "By release" }).getByRole("row", { name: release });
  expect(await legibleText(line)).toMatch(/^3f78685.*billing/);
});
