import { readFile, writeFile } from "node:fs/promises";
import { connect as connectHttp2 } from "node:http2";
import path from "node:path";
import { otlpJson } from "@/testing/spans";
import { codeOfTab, expectTruncatedWithFix, TRUNCATED_ANSWER, test } from "./support/first-run";
import { NEWEST_CLIENTS, shell } from "./support/shell";
import { call, expect, expectAccessible, span } from "./support/test";
import { rows } from "./support/trace-pages";
import { followTutorial } from "./support/tutorial";

/** Named, because on Node 20 npm passes over the newest `openai` for one whose `engines` allow it. */
const OPENAI = NEWEST_CLIENTS ? "latest" : "7.83.0";
const WAITING = "Waiting for the first model call";

test("the test request on the first-run page works, and the page notices it", async ({ page, project, folder }) => {
  await page.goto(project.url("/traces"));
  await expect(page.getByText(WAITING)).toBeVisible();
  await expectAccessible(page);
  await shell(await page.locator("pre", { hasText: "resourceSpans" }).innerText(), folder);
  await expect(rows(page)).toHaveText([/chat gpt-4o.*Truncated.*256 \/ 256 tokens/]);
});

test("the Node tab leads to a truncated call and its fix, with either kind of module", async ({
  page,
  project,
  folder,
}) => {
  test.slow();
  await page.goto(project.url("/traces"));
  const [install = "", run = "", app = "", standIn = ""] = await codeOfTab(page, "Node");
  await shell(`echo {} > package.json && npm install --save-exact openai@${OPENAI}`, folder);
  await shell(install, folder);
  const { version } = JSON.parse(await readFile(path.join(folder, "node_modules/openai/package.json"), "utf8"));
  expect(Number.parseInt(version, 10)).toBeGreaterThanOrEqual(7);

  await writeFile(path.join(folder, "app.js"), app);
  const runAs = (type: string) => shell(`npm pkg set type=${type}\n${standIn}\n${run}`, folder);
  expect(await runAs("module")).toBe(TRUNCATED_ANSWER);
  await expectTruncatedWithFix(page);
  expect(await runAs("commonjs")).toBe(TRUNCATED_ANSWER);
  await page.goto(project.url("/traces?service=my-app"));
  await expect(rows(page)).toHaveText([/Truncated/, /Truncated/]);
});

test("the tutorial works in Node", async ({ page, folder }) => {
  test.slow();
  await followTutorial("Node", page, folder);
});

test("the page says why spans and requests are turned away", async ({ page, project, request, baseURL }) => {
  await page.goto(project.url("/"));
  const reasons = page.getByRole("list", { name: "Turned away" });
  const post = (route: string, data: string, type = "application/json") =>
    request.post(route, { data, headers: { "content-type": type, "x-lastword-project": project.slug } });

  await post("/v1/traces", otlpJson([call({ start: Math.floor(Date.now() / 1e6) })]));
  await expect(reasons).toContainText("A span was rejected: its time is in milliseconds");
  await post("/v1/traces", otlpJson([call()]), "text/plain");
  await expect(reasons).toContainText("A request was refused: its Content-Type");
  for (const route of ["/", "/v1/traces/v1/traces"]) expect((await post(route, "{}")).status()).toBe(404);
  await expect(reasons).toContainText("A request to this server was refused: it went to the wrong path");
  connectHttp2(String(baseURL)).on("error", () => {});
  await expect(reasons).toContainText("it was gRPC, sent to the HTTP port");
  await expectAccessible(page);
});

test("the stand-in streams too, and refuses what is no model call", async ({ request }) => {
  const post = (route: string, data: unknown) => request.post(`/stand-in/v1/${route}`, { data });
  expect(await (await post("messages", { stream: true, max_tokens: 2 })).text()).toMatch(/"Tides rise".*"max_tokens"/s);
  const refused = [post("embeddings", {}), post("responses", "[1"), post("responses", { input: "x".repeat(300_000) })];
  expect((await Promise.all(refused)).map((reply) => reply.status())).toEqual([404, 400, 413]);
});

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
  request,
  baseURL,
}) => {
  await page.goto(project.url("/"));
  const [config = ""] = await codeOfTab(page, "Collector");
  const endpoints = [...config.matchAll(/endpoint: (.*)/g)].map(([, address]) => address);
  expect(endpoints).toEqual(["localhost:14317", "localhost:14318", baseURL]);
  expect(config).toContain(`x-lastword-project: "${project.slug}"`);
  const [address = ""] = await codeOfTab(page, "Docker");
  expect(address).toBe(`http://host.docker.internal:${new URL(project.url("/")).port}`);
  const headers = { host: new URL(address).host, "x-lastword-project": project.slug };
  await request.post("/v1/traces", { headers, data: JSON.parse(otlpJson([call({ finish: "length" })])) });
  await page.goto(project.url("/traces"));
  await expect(rows(page)).toHaveText([/Truncated/]);
});
