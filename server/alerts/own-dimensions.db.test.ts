import { expect, test } from "vitest";
import { listFiringAlerts } from "@/db/alerts/alerts";
import { listOpenIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { OWN_ALLOWANCES } from "@/lib/model/value-limit";
import { startAlertingTest } from "@/testing/alerting";
import { countBy, setAttributes } from "@/testing/dimensions";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { previewRule } from "./history";
import { showRule } from "./overflow";
import { editRule } from "./rules";

const ingest = await createTestIngest();

async function withFlag() {
  const t = await startAlertingTest(ingest);
  await countBy(t.scope, "flag");
  await t.send(20, { finish: "length", durationMs: 9000, attributes: { flag: true } });
  await t.send(20, { attributes: { flag: false } });
  return t;
}

test("each value fires by itself, and joins the incident of the same calls", async () => {
  const t = await withFlag();
  const rule = await t.addRule({ group_by: "attr.flag" });
  const whole = await t.addRule();
  const slow = await t.addRule({ group_by: "attr.flag", metric: "p95_latency", threshold: 5000 });
  await t.tick();
  const alerts = await listFiringAlerts(t.scope);
  const [own, ofWhole, ofSlow] = [rule, whole, slow].map(({ id }) => alerts.filter(({ rule_id }) => rule_id === id));
  expect(own).toMatchObject([{ group: "true", filter: "attr.flag=true", incident_id: ofWhole[0].incident_id }]);
  expect(ofSlow).toMatchObject([{ group: "true" }]);
  await t.tick(600);
  expect((await previewRule(t.scope, rule)).firings).toHaveLength(1);
});

test("a rule whose dimension is removed closes its alerts, says why, and holds up no other", async () => {
  const t = await withFlag();
  const grouped = await t.addRule({ group_by: "attr.flag" });
  const filtered = await t.addRule({ filter: "attr.flag=true" });
  const whole = await t.addRule();
  await t.tick();
  await setAttributes(t.scope, { dimensions: [] });
  await t.tick();
  const state = (rule) => findRule(t.scope, rule.id);
  expect(await state(grouped)).toMatchObject({
    state: "error",
    error: expect.stringContaining("flag is not a dimension"),
  });
  for (const rule of [filtered, whole]) expect(await state(rule)).toMatchObject({ state: "firing", error: null });
  await t.tick();
  const closed = () => t.receiver.received.filter(({ json }) => json.data.resolution).map(({ json }) => json.data);
  expect(closed()).toMatchObject([{ rule_id: grouped.id, resolution: "attribute_removed" }]);
  expect(closed()[0].summary).toContain("No recovery was seen");
  await expect(t.addRule({ group_by: "attr.flag" })).rejects.toThrow("is not a dimension");
  await editRule(t.scope, t.context.settings, grouped.id, { enabled: false });
  expect(await listFiringAlerts(t.scope)).toHaveLength(2);
});

test("a rule whose attribute is no longer kept closes its incident, misses no traffic, and works again with it", async () => {
  const t = await withFlag();
  const rule = await t.addRule({ filter: "attr.flag=true" });
  await t.addRule({ filter: "attr.flag=true", metric: "silence", min_calls: 1 });
  await t.tick();
  await setAttributes(t.scope, { keptAttributes: [], dimensions: [] });
  await t.tick(600);
  expect(t.types()).toEqual(["firing", "resolved"]);
  expect(await listOpenIncidents(t.scope)).toEqual([]);
  await countBy(t.scope, "flag");
  await t.send(20, { finish: "length", attributes: { flag: true } });
  await t.tick();
  expect(await findRule(t.scope, rule.id)).toMatchObject({ state: "firing", error: null });
});

test("a rule that is grouped by one that overflowed says so", async () => {
  const t = await withFlag();
  const start = +t.scope.now - 5000;
  await t.scope.send(
    Array.from({ length: OWN_ALLOWANCES.runs.service }, (_, flag) => call({ start, attributes: { flag } })),
  );
  const overflowed = async (fields) => (await showRule(t.scope, await t.addRule(fields))).overflowed_fields;
  expect(await overflowed({ group_by: "attr.flag" })).toEqual(["attr.flag"]);
  expect(await overflowed({ filter: "attr.flag=true" })).toEqual([]);
});
