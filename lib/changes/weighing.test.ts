import { expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { INCIDENT_KINDS } from "@/testing/simulation/incidents";
import { incidentDay, isTrueCause, planOf, quietDay } from "@/testing/simulation/scenarios";
import type { SimulatedCall } from "@/testing/simulation/traffic";
import { changeIn } from "@/testing/simulation/trial";

type Sampler = (call: SimulatedCall, hoursAgo: number) => number;
const SAMPLERS: Record<string, Sampler> = {
  "keeps the bad calls and a tenth of the rest": ({ bad }) => (bad ? 1 : 10),
  "begins to do so": ({ bad }, hoursAgo) => (bad || hoursAgo > 5 ? 1 : 10),
  "stops doing so": ({ bad }, hoursAgo) => (bad || hoursAgo < 5 ? 1 : 10),
  "begins to keep 1 in 20 of all": (_, hoursAgo) => (hoursAgo > 12 ? 1 : 20),
};

function sampled(calls: SimulatedCall[], nowMs: number, sampler: Sampler): SimulatedCall[] {
  const random = new Random(`sampler ${nowMs}`);
  return calls.flatMap((call) => {
    const weight = sampler(call, (nowMs - call.startMs) / HOUR_MS);
    return random.chance(1 / weight) ? [{ ...call, weight }] : [];
  });
}

const plans = (count: number) => Array.from({ length: count }, (_, number) => planOf("sampled", number, 6000));
const quietDays = plans(12).map((plan) => ({ ...plan, calls: quietDay(plan) }));
const incidentDays = plans(INCIDENT_KINDS.length).map((plan) => ({ ...plan, ...incidentDay(plan) }));

test.each(Object.entries(SAMPLERS))("quiet days stay quiet under a sampler that %s", async (_, sampler) => {
  for (const { calls, nowMs } of quietDays) {
    expect((await changeIn(sampled(calls, nowMs, sampler), nowMs))?.sentence).toBeUndefined();
  }
});

// The last sampler leaves too few calls to show most incidents.
test.each(Object.entries(SAMPLERS).slice(0, -1))(
  "the true cause mostly comes first under one that %s",
  async (_, sampler) => {
    const missed: string[] = [];
    for (const { calls, nowMs, incident } of incidentDays) {
      const change = await changeIn(sampled(calls, nowMs, sampler), nowMs);
      if (!isTrueCause(incident, change?.findings[0])) missed.push(incident.kind);
    }
    expect(missed.length, missed.join()).toBeLessThanOrEqual(incidentDays.length / 3);
  },
);

test.each<[string, (bad: boolean) => number]>([
  ["1 in 100 of all", () => 100],
  ["the bad calls and a tenth of the rest", (bad) => (bad ? 1 : 10)],
])("a bad release's rise is found, and goes on, when a sampler begins to keep %s", async (_, weightOf) => {
  const [
    {
      calls: [model],
      nowMs,
    },
  ] = quietDays;
  for (let seed = 0; seed < 12; seed++) {
    const random = new Random(`switched on ${seed}`);
    const calls = Array.from({ length: 4500 }, (_, at) => {
      const minutesAgo = 90 - at / 50;
      const [release, bad] = minutesAgo < 40 ? ["v2", random.chance(0.2)] : ["v1", random.chance(0.02)];
      return { ...model, startMs: nowMs - minutesAgo * MINUTE_MS, user: `user-${at}`, ending: undefined, release, bad };
    });
    const kept = sampled(calls, nowMs + seed, ({ bad }, hoursAgo) => (hoursAgo < 1 / 3 ? weightOf(bad) : 1));
    expect(await changeIn(kept, nowMs)).toMatchObject({ end: null, findings: { 0: { dimension: "release" } } });
  }
});
