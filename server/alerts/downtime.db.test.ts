import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { findRule, listRules } from "@/db/alerts/rules";
import { listDowntimes, noteUptime } from "@/db/alerts/uptime";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson } from "@/testing/spans";
import { createIngest } from "../ingest/ingest";
import { FullDiskError } from "../runtime/disk";
import { heartbeatJob } from "./heartbeat-job";
import { previewRule } from "./history";
import { editIncident } from "./incidents";
import { addRecommendedRules } from "./rules";

const ingest = await createTestIngest();
const { db } = ingest;
const DAY = DAY_MS / MINUTE_MS;
const TRUNCATED = { finish: "length" };

async function start() {
  await db.writer`delete from uptimes`;
  const t = await startAlertingTest(ingest);
  const ago = (minutes: number) => new Date(+t.scope.now - minutes * MINUTE_MS);
  await noteUptime(db, t.scope.now);
  /** Three calls a minute, from and to so many minutes ago. */
  const steady = (from: number, to: number, options = {}) =>
    t.scope.send(
      Array.from({ length: (from - to) * 3 }, (_, n) => call({ start: +ago(from) + n * 20_000, ...options })),
    );
  return {
    ...{ ...t, ago, steady },
    /** Senders may have traffic, or else none. */
    up: async (minutes: number, traffic?: object) => {
      for (let beat = 0; beat <= minutes * 2; beat++) await noteUptime(db, ago(-beat / 2));
      if (traffic) await steady(0, -minutes, traffic);
      await t.tick(minutes * 60);
    },
    down: (minutes: number) => {
      t.scope.now = ago(-minutes);
    },
    heard: () => t.receiver.received.map(({ json: { data } }) => `${data.resolution ?? "firing"} ${data.rule_name}`),
  };
}

/** With the recommended rules, at a time that was busy a day ago. */
async function startBusy(traffic = {}) {
  const t = await start();
  await t.steady(DAY + 60, DAY - 480);
  await t.steady(120, 0, traffic);
  const stopped = (await addRecommendedRules(t.scope)).find(({ metric }) => metric === "silence");
  await t.up(0);
  return { ...t, stopped };
}

test.each([
  ["send their queues", 62],
  ["dropped their calls", 0],
])("an hour down pages nobody and shows nothing as healthy, when senders %s", async (_, queued) => {
  const t = await startBusy();
  t.down(60);
  await t.tick(0);
  await t.up(2);
  for (const rule of await listRules(t.scope))
    expect(rule).toMatchObject({ state: "no_data", reading: { cannot_judge: "downtime" } });
  if (queued) await t.steady(queued, 0);
  await t.up(5, {});
  expect(t.heard()).toEqual([]);
  expect(await findRule(t.scope, t.stopped.id)).toMatchObject({ state: "ok" });
  expect((await previewRule(t.scope, t.stopped)).firings.filter(({ from }) => from > t.ago(120).toISOString())).toEqual(
    [],
  );
});

test.each([
  ["send their queues", 62],
  ["dropped their calls", 0],
])("a firing alert goes on through an hour down, when senders %s", async (_, queued) => {
  const t = await startBusy(TRUNCATED);
  t.down(60);
  await t.up(2);
  if (queued) await t.steady(queued, 0, TRUNCATED);
  for (const minutes of [1, 4, 12, 12]) await t.up(minutes, TRUNCATED);
  expect(t.heard()).toEqual(["firing Truncated rate"]);
  for (const minutes of [35, 6]) await t.up(minutes, {});
  expect(t.heard()).toEqual(["firing Truncated rate", "recovered Truncated rate"]);
});

test("a healthy sender that catches up first resolves nothing, and bad calls fire at once", async () => {
  const t = await start();
  await t.addRule();
  await t.send(20, TRUNCATED);
  await t.up(1);
  t.down(60);
  await t.send(20);
  await t.up(1);
  await t.send(20, TRUNCATED);
  await t.addRule({ name: "Another" });
  await t.up(1);
  expect(t.heard()).toEqual(["firing Cut-offs", "firing Another"]);
});

test.each([60, 300])(
  "traffic that is gone after %d minutes down pages after a window of uptime, and once",
  async (minutes) => {
    const t = await startBusy();
    t.down(minutes);
    await t.up(28);
    expect(t.heard()).toEqual([]);
    await t.up(4);
    expect(t.heard()).toEqual(["firing Traffic stopped"]);
    const { incident_id } = t.receiver.received[0].json.data;
    await editIncident(t.scope, t.context.settings, incident_id, { state: "resolved" }, null);
    await t.up(35);
    expect(t.heard()).toEqual(["firing Traffic stopped", "by_hand Traffic stopped"]);
  },
);

test("downtime at this hour yesterday does not make it a quiet time", async () => {
  const t = await start();
  await db.writer`delete from uptimes`;
  await db.writer`insert into uptimes values (${t.ago(3 * DAY)}, ${t.ago(DAY + 60)}), (${t.ago(DAY - 90)}, ${t.scope.now})`;
  await t.steady(2 * DAY + 60, 2 * DAY - 90);
  await t.steady(120, 35);
  await addRecommendedRules(t.scope);
  await t.up(0);
  expect(t.heard()).toEqual(["firing Traffic stopped"]);
});

test("a count that is low only for the calls that were dropped neither fires nor resolves", async () => {
  const t = await start();
  const count = { metric: "call_count", threshold: 60, window_minutes: 30, min_calls: 1 };
  await t.addRule({ ...count, name: "Few", direction: "below" });
  await t.addRule({ ...count, name: "Many" });
  await t.steady(30, 0);
  await t.up(0);
  t.down(20);
  await t.up(6, {});
  expect(t.heard()).toEqual(["firing Many"]);
  await t.up(20);
  expect(t.heard().sort()).toEqual(["firing Few", "firing Many", "recovered Many"]);
});

test("a group's silence is neither retired nor missed after two days down", async () => {
  const t = await start();
  await t.addRule({ metric: "silence", group_by: "model", min_calls: 1, repeat_minutes: 0 });
  await t.steady(20, 10, { model: "early" });
  await t.steady(20, 0, { model: "late" });
  await t.up(0);
  t.down(2 * DAY);
  for (const minutes of [1, 6]) await t.up(minutes);
  const groups = t.receiver.received.map(({ json }) => `${json.type} ${json.data.group}`);
  expect(groups).toEqual(["alert.firing early", "alert.firing late"]);
});

test("copies that restart in turn leave no downtime, even with clocks that differ", async () => {
  const t = await start();
  for (let seconds = 0; seconds <= 300; seconds += 20) {
    const clocks = [seconds < 100 || seconds > 200 ? [seconds] : [], seconds < 240 ? [seconds + 10] : []].flat();
    await Promise.all(clocks.map((clock) => noteUptime(db, t.ago(-clock / 60))));
  }
  expect(await listDowntimes(db, t.ago(-5))).toEqual([]);
});

test("a clock that ran a year ahead leaves no downtime once it is set back", async () => {
  const t = await start();
  for (const minutes of [365 * DAY, 0.25, 0.5]) await noteUptime(db, t.ago(-minutes));
  expect(await listDowntimes(db, t.ago(-0.75))).toEqual([]);
});

test("a full disk is downtime, whether Lastword measures it or Postgres reports it", async () => {
  await db.writer`delete from uptimes`;
  const { project } = await ingest.newProject();
  const { log } = ingest.ingest;
  const beats = async (copy: typeof ingest.ingest, seconds = 0) => {
    await heartbeatJob({ db, ingest: copy }).run(new Date(Date.now() + seconds * 1000));
    return (await db.writer`select from uptimes`).count > 0;
  };
  expect(await beats(createIngest({ db, log, checkDisk: () => Promise.reject(new FullDiskError("Full")) }))).toBe(
    false,
  );

  const copy = createIngest({ db, log });
  await db.writer`create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end'`;
  await db.writer`create trigger no_room before insert on entry_count_changes execute function no_room()`;
  const body = Readable.from([Buffer.from(otlpJson([call()]))]);
  await expect(copy.receive(project, "traces", "json", body)).rejects.toMatchObject({ code: "53100" });
  await db.writer`drop function no_room cascade`;
  expect([await beats(copy), await beats(copy, 60)]).toEqual([false, true]);
});
