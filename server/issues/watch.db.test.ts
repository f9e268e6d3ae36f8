import { expect, test } from "vitest";
import { syncIssues } from "@/db/counts/sync-issues";
import { listIssues } from "@/db/issues/list";
import { readRecurrence } from "@/db/issues/recurrence";
import { findIssue, listActivity } from "@/db/issues/store";
import { MINUTE_MS } from "@/lib/base/time";
import { progressSentence } from "@/lib/issues/verdict";
import { filterWith } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { editDetails } from "./details";
import { actOnIssue, readProgress, undoLastChange } from "./triage";
import { watchIssues } from "./watch";

const { db, newProject } = await createTestIngest();

/** An issue with a calm time and then an incident, up to minute 0, which is five hours ago. */
async function incident(releases = ["v41", "v42"]) {
  const base = await newProject();
  const time = (minute) => new Date(+base.now + (minute - 300) * MINUTE_MS);
  const at = (minute) => ({ ...base, now: time(minute) });
  async function traffic(minute, bad, total, release = "v42", parent = undefined) {
    const given = {
      name: "summarize",
      start: +time(minute),
      resource: release ? { "service.version": release } : {},
      parent,
    };
    await base.send(Array.from({ length: total }, (_, n) => call({ ...given, finish: n < bad ? "length" : "stop" })));
    await syncIssues(db);
  }
  await traffic(-200, 2, 300, releases[0]);
  await traffic(-10, 30, 100, releases[1]);
  const [{ id }] = (await listIssues(at(0), filterWith(), { limit: 1 })).issues;
  const issue = () => findIssue(base, id);
  return {
    time,
    traffic,
    send: base.send,
    act: async (minute, action, actor = "Ann", seen = undefined) =>
      actOnIssue(at(minute), await issue(), action, actor, seen),
    undo: async (minute, seen = undefined) => undoLastChange(at(minute), await issue(), "Ann", seen),
    issue,
    edit: (body) => editDetails(base, id, body),
    before: async (minute) => readRecurrence(at(minute), filterWith(), await issue(), await listActivity(base, id)),
    progress: async (minute) => progressSentence(await readProgress(at(minute), await issue()), false),
    activity: async () => (await listActivity(base, id)).map(({ actor, triage }) => `${actor}: ${triage.state}`),
    async state(minute) {
      await Promise.all([1, 2, 3].map(() => watchIssues(db, [base.project], time(minute))));
      const { triage } = await issue();
      return triage.rise?.reason ?? triage.state;
    },
  };
}

test("a fix holds through one event, late spans and an old release, and regresses once on a rise", async () => {
  const { act, traffic, state, progress, activity, undo } = await incident();
  await act(0, { state: "resolved", fix: { kind: "release", release: "v43" } });
  await traffic(1, 1, 1, "v43");
  expect([await state(2), await progress(2)]).toEqual(["resolved", "1 of 1 since, too few calls to tell"]);

  await traffic(-5, 40, 40, "v43");
  await traffic(10, 40, 100, "v42");
  await traffic(20, 1, 309, "v43");
  expect([await state(21), await progress(21)]).toEqual(["resolved", "2 of 310 since, back to baseline"]);

  await traffic(250, 15, 50, "v44");
  expect(await state(251)).toBe("regressed");
  expect(await activity()).toEqual(["null: open", "Ann: resolved"]);
  expect(await undo(252)).toBe(false);
});

test("one trace that fails again and again is not a regression", async () => {
  const { act, traffic, state, send, time } = await incident();
  await act(0, { state: "resolved", fix: { kind: "now" } });
  const root = span({ name: "summarize", start: +time(1), resource: { "service.version": "v42" } });
  await send([root]);
  await traffic(1, 10, 10, "v42", root);
  expect(await state(2)).toBe("resolved");
  await traffic(3, 2, 2);
  expect(await state(4)).toBe("regressed");
});

test("ignoring ends with its time, or when the issue escalates", async () => {
  const { act, traffic, state, time } = await incident();
  await act(0, { state: "ignored", until: time(60) });
  expect([await state(59), await state(60)]).toEqual(["ignored", "open"]);
  await act(61, { state: "ignored", until: null });
  await traffic(70, 30, 100);
  expect(await state(71)).toBe("ignored");
  await traffic(80, 90, 100);
  expect(await state(81)).toBe("escalated");
});

test("a repeated request changes nothing, and undo brings back the earlier fix with its time", async () => {
  const { act, traffic, undo, progress, activity } = await incident();
  const resolveNow = { state: "resolved", fix: { kind: "now" } };
  await Promise.all([act(0, resolveNow), act(0, resolveNow)]);
  await traffic(5, 0, 100);
  await act(10, resolveNow);
  await act(11, { state: "open" });
  expect(await Promise.all([undo(12), undo(12)])).toEqual(expect.arrayContaining([true, false]));
  expect(await progress(13)).toBe("0 of 100 since, back to baseline");
  expect(await activity()).toEqual(["Ann: resolved", "Ann: open", "Ann: resolved"]);
});

test.each([
  ["a rollback", { kind: "now" }, ["v41", "v42"]],
  ["a rollback as the next release", { kind: "next_release" }, ["v41", "v42"]],
  ["the next release of a service with no version", { kind: "next_release" }, [null, null]],
  ["a named release of a service with no version", { kind: "release", release: "v43" }, [null, null]],
])("%s is judged", async (_, fix, releases) => {
  const { act, traffic, state, progress } = await incident(releases);
  await act(0, { state: "resolved", fix });
  await traffic(1, 0, 200, releases[0]);
  expect([await state(2), await progress(2)]).toEqual(["resolved", "0 of 200 since, back to baseline"]);
  await traffic(3, 200, 200, releases[0]);
  expect(await state(4)).toBe("regressed");
});

test.each([
  [{ attributes: { "lastword.finish_normalized": "unknown" } }, "200 with no outcome reported"],
  [{ failed: true, attributes: { "error.type": "400" } }, "200 went wrong in another way"],
  [{ finish: "content_filter" }, "200 went wrong in another way"],
])("calls like %j are no sign of a fix", async (given, words) => {
  const { act, send, time, progress } = await incident();
  await act(0, { state: "resolved", fix: { kind: "now" } });
  const place = { name: "summarize", start: +time(1), resource: { "service.version": "v42" } };
  await send(Array.from({ length: 200 }, () => call({ ...place, ...given })));
  expect(await progress(2)).toBe(`0 of 200 since, can't tell: ${words}`);
});

test.each([
  [23 * 60, 1],
  [10, 60],
])("spans dated %i minutes ahead neither reopen an issue nor keep it resolved", async (minutes, count) => {
  const { act, traffic, state, progress } = await incident();
  await traffic(minutes, count, count);
  await act(0, { state: "resolved", fix: { kind: "now" } });
  expect([await state(1), await progress(1)]).toEqual(["resolved", "No traffic since, too few calls to tell"]);
  await traffic(2, 40, 40);
  expect(await state(3)).toBe("regressed");
});

test("a stale page neither undoes nor overrides someone else's later change", async () => {
  const { act, undo, issue, state } = await incident();
  await act(0, { state: "resolved", fix: { kind: "now" } });
  const { version } = await issue();
  await act(1, { state: "ignored", until: null }, "Bob");
  await expect(undo(2, version)).rejects.toThrow("Bob has changed it since. It is now ignored.");
  await expect(undo(2)).rejects.toThrow("The last change was made by Bob.");
  await expect(act(2, { state: "open" }, "Ann", version)).rejects.toThrow("Bob has changed it since.");
  expect(await state(3)).toBe("ignored");
  expect([await undo(4, (await issue()).version), await state(4)]).toEqual([true, "resolved"]);
});

test("details are changed one by one, and not over someone else's edit", async () => {
  const { edit, issue } = await incident();
  const was = { owner: null, ticket_url: null, note: null };
  await edit({ owner: "Ann", note: "Looking", was });
  await edit({ ticket_url: "https://tracker.example/1", was });
  await expect(edit({ note: "Mine", was })).rejects.toThrow("Someone has changed the note");
  await edit({ owner: null });
  expect(await issue()).toMatchObject({ owner: null, ticketUrl: "https://tracker.example/1", note: "Looking" });
});

test("an issue knows its earlier bursts, and the fixes that did not hold", async () => {
  const { act, traffic, state, before, time } = await incident();
  expect(await before(0)).toEqual({ bursts: [], fixes: [] });
  await traffic(-12 * 24 * 60, 25, 50, "v30");
  await act(0, { state: "resolved", fix: { kind: "release", release: "v43" } });
  await traffic(100, 0, 300, "v43");
  await traffic(280, 40, 40, "v43");
  expect(await state(281)).toBe("regressed");
  expect(await before(282)).toMatchObject({
    bursts: [
      { bad: 30, total: 100 },
      { bad: 25, total: 50 },
    ],
    fixes: [{ actor: "Ann", fix: { release: "v43" }, resolvedAt: time(0) }],
  });
});
