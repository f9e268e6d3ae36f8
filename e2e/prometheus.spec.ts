import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promtool } from "./support/promtool";
import { call, expect, test } from "./support/test";

const RULES = path.resolve("docs/prometheus/burn-rate.yaml");

test("promtool reads /metrics, which has what the example rules ask for", async ({ request, project }) => {
  const scrape = async () => (await request.get("/metrics")).text();
  await scrape();
  const resource = { "service.name": 'say-"hi"\\{x}' };
  await project.send([call({ resource }), call({ resource, finish: "length" })]);
  const labels = `project="${project.slug}",service="say-\\"hi\\"\\\\{x}",environment="(none)"`;
  await expect
    .poll(scrape, { timeout: 60_000 })
    .toContain(`lastword_runs_total{${labels},operation="chat gpt-4o",ending="truncated",bad="true"} 1\n`);
  const text = await scrape();
  expect(text).toContain(`lastword_calls_total{${labels},model="gpt-4o"} 2\n`);
  // prom-client gives three of Node's gauges a counter's suffix, and dashboards know them by it.
  const linted = text.replaceAll(/(nodejs_active_[a-z]+)_total/g, "$1_sum_of_all");
  expect(promtool(["check", "metrics"], linted)).toEqual({ status: 0, output: "" });
  for (const [name] of (await readFile(RULES, "utf8")).matchAll(/\blastword_\w+_total/g))
    expect(text).toContain(`# TYPE ${name} counter`);
});

test("the example rules page for a fast burn, over all copies, and for nothing less", async () => {
  expect(promtool(["check", "rules", RULES])).toMatchObject({ status: 0 });
  const runs = (service, bad, values, instance = "a") => ({
    series: `lastword_runs_total{project="p",environment="e",service="${service}",bad="${bad}",instance="${instance}"}`,
    values,
  });
  const alert = (service, severity, summary) => ({
    exp_labels: { project: "p", environment: "e", service, severity },
    exp_annotations: { summary },
  });
  const page = (service) => alert(service, "page", `Runs of ${service} end badly far more often than its goal allows`);
  const ticket = (service) => alert(service, "ticket", `At this rate of bad runs, ${service} will miss its goal`);
  const at = (minutes, speed, alerts) => ({
    eval_time: `${minutes}m`,
    alertname: `BadRunsBurnBudget${speed}`,
    exp_alerts: alerts,
  });
  const scenario = (series, checks) => ({ interval: "1m", input_series: series, alert_rule_test: checks });
  const tests = [
    // Half of the runs fail for half an hour. Another copy counts those, and restarts meanwhile.
    scenario(
      [runs("outage", false, "0+100x150"), runs("outage", true, "0+0x60 100+100x14 0+100x14 1400+0x60", "b")],
      [at(59, "Fast", []), at(70, "Fast", [page("outage")]), at(85, "Fast", [page("outage")]), at(125, "Fast", [])],
    ),
    scenario(
      [
        ...[runs("quiet", false, "0+0x30 4+0x90"), runs("quiet", true, "0+0x30 2+0x90")],
        ...[runs("healthy", false, "0+200x120"), runs("healthy", true, "0+1x120")],
        ...[runs("leaking", false, "0+97x120"), runs("leaking", true, "0+3x120")],
      ],
      [at(33, "Fast", []), at(120, "Fast", []), at(120, "Slowly", [ticket("leaking")])],
    ),
  ];
  const file = test.info().outputPath("scenarios.json");
  await writeFile(file, JSON.stringify({ rule_files: [RULES], evaluation_interval: "1m", tests }));
  expect(promtool(["test", "rules", file])).toMatchObject({ status: 0, output: expect.stringContaining("SUCCESS") });
});
