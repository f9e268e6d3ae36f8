// How often "What changed" names a planted cause, and how often it speaks on a quiet day. See docs/what-changed.md.
import { parseArgs } from "node:util";
import { formatRate } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS } from "@/lib/base/time";
import { incidentDay, isTrueCause, planOf, quietDay } from "@/testing/simulation/scenarios";
import { changeIn } from "@/testing/simulation/trial";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "benchmark" },
    incidents: { type: "string", default: "204" },
    quiet: { type: "string", default: "200" },
  },
});
const MOST_CALLS_PER_DAY = 40_000;
const [LEAST_FIRST, MOST_FALSE] = [0.9, 0.02];

const trials = [];
for (let number = 0; number < Number(values.incidents); number++) {
  const plan = planOf(values.seed, number, MOST_CALLS_PER_DAY);
  const { calls, incident } = incidentDay(plan);
  const change = await changeIn(calls, plan.nowMs);
  const isFirst = isTrueCause(incident, change?.findings[0]);
  const offMinutes = change && Math.abs(+change.onset - incident.fromMs) / MINUTE_MS;
  trials.push({ kind: incident.kind, isFirst, offMinutes, isSmall: calls.length < 2500 });
  if (!isFirst) console.log(`Incident ${number}, ${incident.kind}: ${change?.findings[0]?.sentence ?? "no finding"}`);
}

let falseRises = 0;
for (let number = 0; number < Number(values.quiet); number++) {
  const plan = planOf(values.seed, number, MOST_CALLS_PER_DAY);
  const change = await changeIn(quietDay(plan), plan.nowMs);
  if (!change) continue;
  falseRises++;
  console.log(`Quiet day ${number}: ${change.findings[0]?.sentence ?? change.sentence}`);
}

const firsts = (some: { isFirst: boolean }[]): number => some.filter(({ isFirst }) => isFirst).length;
const report = (name: string, some: { isFirst: boolean }[]): void =>
  console.log(`${name.padEnd(44)}${formatRate(firsts(some), some.length)}`);
console.log("\nTrue cause first");
for (const [kind, own] of groupBy(trials, (trial) => trial.kind)) report(`  ${kind}`, own);
report(
  "With under 2,500 calls in all",
  trials.filter(({ isSmall }) => isSmall),
);
report("All incidents", trials);
const offs = trials.flatMap(({ offMinutes }) => offMinutes ?? []).sort((one, other) => one - other);
const off = (share: number): string => offs[Math.floor(offs.length * share)]?.toFixed(1);
console.log(`\nNo rise found: ${formatRate(trials.length - offs.length, trials.length)}`);
console.log(`Minutes between the onset and the true one: median ${off(0.5)}, 90th percentile ${off(0.9)}`);
console.log(`Quiet days with an onset or a finding: ${formatRate(falseRises, Number(values.quiet))}`);

if (firsts(trials) < LEAST_FIRST * trials.length || falseRises > MOST_FALSE * Number(values.quiet))
  process.exitCode = 1;
