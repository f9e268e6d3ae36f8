import { expect, test } from "vitest";
import { deleteSilence, listSilences } from "@/db/alerts/silences";
import { silencesOn } from "@/lib/alerts/silences";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer } from "@/testing/receiver";
import { createSilence } from "./silences";

const ingest = await createTestIngest();

/** A group has fired, and the first attempt at its message has failed. */
async function start() {
  const t = await startAlertingTest(ingest);
  const rule = await t.addRule({ group_by: "service" });
  t.receiver.answers.push(answer(500));
  await t.send(10, { finish: "length" });
  await t.tick();
  const silence = (group, rule_id = rule.id) =>
    createSilence(t.scope, { rule_id, group, minutes: 60, reason: "" }, null);
  return { ...t, rule, silence };
}

test("a Firing that is being retried waits until the silence ends", async () => {
  const t = await start();
  const { id } = await t.silence("checkout");
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing"]);
  await deleteSilence(t.scope, id);
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing", "firing"]);
});

test("it is dropped when the alert ends first, and the end is sent", async () => {
  const t = await start();
  await t.silence(null);
  await t.tick();
  await t.send(100);
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
  await t.tick(3600);
  expect(t.types()).toEqual(["firing", "resolved"]);
});

test("a group is found in any case, must exist, and shows on its rule alone", async () => {
  const t = await start();
  const other = await t.addRule({ group_by: "service" });
  for (const ruleId of [t.rule.id, null]) {
    const refusal = await t.silence("chekout", ruleId).catch((problem) => problem);
    expect(JSON.stringify(refusal)).toContain("such as: checkout");
  }
  await t.silence("CheckOut");
  const inForce = await listSilences(t.scope);
  expect(silencesOn(inForce, t.rule)).toMatchObject([{ group: "checkout" }]);
  expect(silencesOn(inForce, other)).toEqual([]);
});
