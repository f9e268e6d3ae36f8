import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { codeOfTab, expectTruncatedWithFix, test } from "./support/first-run";
import { NEWEST_CLIENTS, shell } from "./support/shell";
import { call, expect, expectAccessible, span } from "./support/test";
import { rows } from "./support/trace-pages";

/** Named, because on Node 20 npm passes over the newest `openai` for one whose `engines` allow it. */
const OPENAI = NEWEST_CLIENTS ? "latest" : "7.79.0";
const WAITING = "Waiting for the first model call";

test("the test request on the first-run page works, and the page notices it", async ({ page, project, folder }) => {
  await page.goto(project.url("/traces"));
  await expect(page.getByText(WAITING)).toBeVisible();
  await expectAccessible(page);
  await shell(await page.locator("pre", { hasText: "resourceSpans" }).innerText(), folder);
  await expect(rows(page)).toHaveText([/chat gpt-4o.*Truncated.*256 \/ 256 tokens/]);
});

for (const [modules, file] of Object.entries({ "ES modules": "app.mjs", CommonJS: "app.cjs" })) {
  test(`the Node tab, as ${modules}, leads to a cut-off call and its fix`, async ({
    page,
    project,
    folder,
    providerEnv,
  }) => {
    test.slow();
    await page.goto(project.url("/traces"));
    const [install = "", app = "", run = ""] = await codeOfTab(page, "Node", modules);
    await shell(`echo {} > package.json && npm install --save-exact openai@${OPENAI}`, folder);
    await shell(install, folder);
    const { version } = JSON.parse(await readFile(path.join(folder, "node_modules/openai/package.json"), "utf8"));
    expect(Number.parseInt(version, 10)).toBeGreaterThanOrEqual(7);

    await writeFile(path.join(folder, file), app);
    expect(await shell(run, folder, providerEnv)).toBe("The order left the warehouse on\n");
    await expectTruncatedWithFix(page);
  });
}

test("the set-up stays until a model call arrives, and says what came instead", async ({ page, project }) => {
  await page.goto(project.url("/"));
  const hourAgo = Date.now() - 3_600_000;
  await project.send([span({ name: "GET /health" }), span({ name: "GET /ready", start: hourAgo - 48 * 3_600_000 })]);
  const status = page.getByRole("status").filter({ hasText: WAITING });
  await expect(status).toContainText("2 traces arrived, with no model call");
  await expectAccessible(page);

  for (const route of ["/", "/issues", "/traces"]) {
    await page.goto(project.url(route));
    await expect(status.getByRole("listitem")).toContainText(["GET /health", "GET /ready"]);
    await expect(page.getByRole("tab", { name: "Python" })).toBeVisible();
  }
  await status.getByRole("link", { name: "2 traces" }).click();
  await expect(rows(page)).toContainText(["GET /health", "GET /ready"]);

  await page.goto(project.url("/traces"));
  await expect(status).toBeVisible();
  // Not the newest trace, as a slow call is not.
  await project.send([call({ finish: "length", start: hourAgo })]);
  await expect(rows(page)).toHaveText([/Truncated/]);
});

test("the Collector keeps off Lastword's ports, and a container gets an address that leaves it", async ({
  page,
  project,
  baseURL,
}) => {
  await page.goto(project.url("/"));
  const [config = ""] = await codeOfTab(page, "Collector");
  const endpoints = [...config.matchAll(/endpoint: (.*)/g)].map(([, address]) => address);
  expect(endpoints).toEqual(["localhost:14317", "localhost:14318", baseURL]);
  expect(config).toContain(`x-lastword-project: "${project.slug}"`);
  expect(await codeOfTab(page, "Docker")).toContain(`http://host.docker.internal:${new URL(project.url("/")).port}`);
});
