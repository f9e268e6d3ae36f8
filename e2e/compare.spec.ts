import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { mergeTests } from "@playwright/test";
import { parse } from "yaml";
import { ROOT } from "./support/command";
import { shell } from "./support/shell";
import { createAdmin, openWith, startTeam, test as teamTest, watchForFaults } from "./support/team";
import { call, expect, expectAccessible, test as projectTest, span, type TestSpan } from "./support/test";

const test = mergeTests(projectTest, teamTest);
const ODD = "it's\n::error::$(exit 9)";

/** Beside v1: v2 cuts off a third of one route's answers, v3 is as good, ODD has three runs, and `mute` reports no ending. */
function traffic(): TestSpan[] {
  const now = Date.now();
  const runs = (release: string, count: number, cutOff = 0, attributes = {}): TestSpan[] =>
    Array.from({ length: count }, (_, index) => {
      const resource = { "service.name": "checkout", "service.version": release };
      const early = release === "v1" && index === 0 ? 3 * 3_600_000 : 0;
      const start = now - early - (5 + (index % 10)) * 60_000;
      const root = span({ name: index < count / 2 ? "summarize" : "chat", start, resource });
      return [root, call({ parent: root, finish: index < cutOff ? "length" : "stop", attributes })];
    }).flat();
  const unreported = { "gen_ai.response.finish_reasons": [] };
  return [
    ...runs("v1", 1000),
    ...runs("v2", 120, 20),
    ...runs("v3", 1000),
    ...runs(ODD, 3),
    ...runs("mute", 40, 0, unreported),
  ];
}

test("a comparison is reached from the overview, agrees with its lists, and its command says the same", async ({
  page,
  project,
  request,
}) => {
  const faults = watchForFaults(page);
  const verdict = page.getByRole("region", { name: "Verdict" });
  const row = (table: string, name: string) => page.getByRole("table", { name: table }).getByRole("row", { name });
  const pick = (name: string, value: string) => page.getByRole("combobox", { name }).selectOption(value);
  const runShown = async (): Promise<string> => {
    const line = await page.locator("pre").innerText();
    return shell(`lastword() { node bin/lastword.js "$@"; }; ${line} || echo "exit $?"`, ROOT);
  };

  await page.goto(project.url("/compare"));
  await expect(page.getByText("Nothing to compare in this range")).toBeVisible();
  // With capture off, ODD reads as a sentence and is withheld.
  await request.patch(project.url("/api/v1/project"), { data: { capture_content: true } });
  await project.send(traffic());
  await page.reload();
  await expect(page.getByRole("table", { name: "Candidates" }).getByRole("row").last()).toContainText(/^v1.*1,000/);
  await expectAccessible(page);

  await page.goto(project.url("/"));
  await page.getByRole("table", { name: "By release" }).getByRole("link", { name: "Compare release v2" }).click();
  await expect(verdict).toContainText("Failv2 is worse than v1");
  await expect(row("How runs ended", "Truncated")).toHaveText(
    "Truncated16.7%11.1% to 24.3%20 of 1200%0% to 0.4%0 of 1,000",
  );
  await expect(row("Routes that differ most", "summarize")).toContainText("20 of 60");
  await expect(row("For a run", "Output tokens")).toHaveText("Output tokens10980+37%");
  await expect(page.getByRole("list", { name: "Examples of the candidate" }).getByText("Truncated")).toHaveCount(5);
  await expectAccessible(page);
  for (const link of await page.locator('a[title^="Open the traces of"]').all()) {
    const [href, count] = [await link.getAttribute("href"), await link.innerText()];
    expect(await (await page.request.get(`${href}`)).text(), `${href}`).toMatch(new RegExp(`>${count} runs?( in |<)`));
  }
  expect(await runShown()).toMatch(
    /^FAIL: v2 is worse than v1.*\nTruncated +16.7% \(11.1% to 24.3%\), 20 of 120 .*exit 1/s,
  );

  const filter = await openWith(page, "Filter");
  await filter.getByRole("button", { name: "Add a filter" }).click();
  await filter.getByRole("combobox", { name: "Filter by" }).last().selectOption("operation");
  await filter.getByRole("combobox", { name: "Operation" }).fill("summarize");
  await filter.getByRole("button", { name: "Apply" }).click();
  await expect(row("How runs ended", "Ended badly")).toContainText("20 of 60");
  await page.getByRole("button", { name: "Swap" }).click();
  await expect(verdict).toContainText("Passv1 is no more than 2 points worse than v2");
  await pick("Margin", "0.05");
  await expect(page.locator("pre")).toContainText("--candidate v1 --baseline v2 --margin 0.05");

  await pick("Candidate", "mute");
  await expect(verdict).toContainText("WaitNot shown to be safe");
  await expect(row("How runs ended", "Ended badly").getByRole("cell").nth(1)).toHaveText("Not known");
  await pick("Candidate", ODD);
  await expect(verdict).toContainText("exit 9");
  const printed = await runShown();
  expect(printed).toMatch(/^WAIT: .*it's\uFFFD::error.*exit 2/s);
  expect(printed).not.toMatch(/^\s*::/m);

  for (const [query, message] of [
    ["by=colour", '"colour" is not a valid by'],
    ["candidate=v2&margin=2%25", '"2%" is not a valid margin'],
    ["canidate=v2", "Did you mean candidate?"],
  ]) {
    await page.goto(project.url(`/compare?${query}`));
    await expect(page.getByRole("main")).toContainText(`${message}`);
  }
  expect(faults).toEqual([]);
});

test("the docs' GitHub step and Argo template tell pass, fail and wait apart in team mode", async ({ lastword }) => {
  const docs = readFileSync(path.join(ROOT, "docs", "guides", "compare.md"), "utf8");
  const [steps, template] = [...docs.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(`${text}`));
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  expect(await (await admin.newSender()).send(traffic())).toBe(200);
  const { secret } = await admin.json("POST", "/api/v1/api-tokens", { name: "CI", role: "viewer" });
  const { url } = team.server;

  symlinkSync(ROOT, path.join(lastword.dataDir, steps[0].with.path));
  const step = (release: string, token = secret, more = ""): Promise<string> =>
    shell(`${steps[1].run} ${more} && echo "exit 0" || echo "exit $?"`, lastword.dataDir, {
      LASTWORD_URL: `${url}/`,
      LASTWORD_TOKEN: token,
      RELEASE: release,
    });
  expect(await step("v3")).toMatch(/^PASS: .*exit 0/s);
  expect(await step("v2")).toMatch(/^FAIL: .*exit 1/s);
  expect(await step("v4", secret, "--wait 1s")).toMatch(/^WAIT: No finished run.*exit 2/s);
  expect(await step("v3", "lwt_wrong")).toMatch(/^exit 3.*401.*Check LASTWORD_TOKEN/s);
  for (const slip of ["--wait 15", "--version", "-h localhost", "--margin 2%", "--filter servce=a", "--baseline ''"])
    expect(await step("v3", secret, slip), slip).toContain("exit 3");

  const [{ provider, successCondition, failureCondition, count, inconclusiveLimit }] = template.spec.metrics;
  async function measure(release: string, token = secret): Promise<string> {
    const args: Record<string, string> = { url, service: "checkout", release, token };
    const fill = (text: string): string => text.replace(/{{args\.(\w+)}}/g, (_, name) => `${args[name]}`);
    const [header] = provider.web.headers;
    const response = await fetch(fill(provider.web.url), { headers: { [header.key]: fill(header.value) } });
    if (!response.ok) return "Error";
    const result = (await response.json())[provider.web.jsonPath.slice("{$.".length, -1)];
    const holds = (condition: string): boolean => condition === `result == "${result}"`;
    if (holds(failureCondition)) return "Failed";
    return holds(successCondition) ? "Successful" : "Inconclusive";
  }
  const phases = [measure("v3"), measure("v2"), measure("mute"), measure("v4"), measure(""), measure("v3", "")];
  expect(await Promise.all(phases)).toEqual(["Successful", "Failed", "Inconclusive", "Inconclusive", "Error", "Error"]);
  expect(inconclusiveLimit).toBe(count - 1);
});
