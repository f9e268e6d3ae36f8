import { expect, test } from "vitest";
import { ALLOWANCES } from "@/lib/model/value-limit";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { databaseMetrics } from "../metrics/database";
import { showRule } from "./overflow";

const ingest = await createTestIngest();

test("an overflow shows in the metrics, and on the rules that it may blind and no others", async () => {
  const t = await startAlertingTest(ingest);
  const start = +t.scope.now - 5000;
  const release = (n) => ({ "service.name": "web", "service.version": `build-${n}` });
  await t.scope.send([
    ...Array.from({ length: ALLOWANCES.runs.service + 3 }, (_, n) => call({ start, name: "ask", model: `tuned-${n}` })),
    ...Array.from({ length: ALLOWANCES.others.service + 2 }, (_, n) => span({ start, resource: release(n) })),
  ]);
  for (const [fields, overflowed] of [
    [{ filter: "model=gpt-5" }, ["model"]],
    [{ filter: "model=gpt-5&service=checkout&operation=ask" }, ["model"]],
    [{ group_by: "model" }, ["model"]],
    [{ filter: "model=gpt-5&service=search" }, []],
    [{ filter: "release=v2" }, []],
    [{ group_by: "service" }, []],
  ]) {
    expect((await showRule(t.scope, await t.addRule(fields))).overflowed_fields).toEqual(overflowed);
  }
  const metrics = await (await databaseMetrics(ingest, t.scope.now)).metrics();
  expect(metrics).toContain('lastword_overflow_spans{project="test-1",field="model",traffic="runs"} 3');
  expect(metrics).toContain('lastword_overflow_spans{project="test-1",field="release",traffic="other"} 2');
});
