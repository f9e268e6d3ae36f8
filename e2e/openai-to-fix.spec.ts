import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { ROOT } from "./support/command";
import { startOpenAiStandIn } from "./support/openai-stand-in";
import { expect, test } from "./support/test";
import { visit } from "./support/trace-pages";

test("a cut-off answer goes from the OpenAI SDK to its fix steps", async ({ page, project, baseURL }) => {
  const provider = await startOpenAiStandIn();
  await promisify(execFile)(process.execPath, ["--import", "tsx", "e2e/support/openai-app.ts"], {
    cwd: ROOT,
    env: {
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: "unused",
      OTEL_EXPORTER_OTLP_ENDPOINT: baseURL,
      OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project.slug}`,
    },
  }).finally(provider.close);

  await visit(page, project.url("/traces"));
  const rows = page.getByRole("table", { name: "Traces" }).locator("tbody tr");
  await expect(rows).toContainText(["summarize-ticket", "answer-ticket"]);
  await expect(rows.last().locator("[data-outcome]")).toHaveCount(0);

  await page.getByRole("group", { name: "Outcome" }).getByRole("checkbox", { name: "Truncated" }).click();
  await expect(page).toHaveURL(/outcome=truncated/);
  await expect(rows).toHaveCount(1);
  await expect(rows.getByRole("link", { name: "Truncated" })).toBeVisible();
  await expect(rows).toContainText("256 / 256");

  await rows.getByRole("link", { name: "summarize-ticket" }).click();
  const trace = page.getByRole("complementary", { name: "Trace" });
  await expect(trace).toContainText("chat gpt-4o-mini");
  await expect(trace).toContainText("gen_ai.response.finish_reasons");

  await trace.getByRole("region", { name: "Span" }).getByRole("link", { name: "How to fix" }).click();
  await expect(page).toHaveURL(/\/causes\/output_truncated/);
  await expect(page.getByRole("heading", { name: /Raise the output limit/ })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("max_completion_tokens");
});
