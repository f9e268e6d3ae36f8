// How often "What changed" names a planted cause, and how often it speaks on a quiet day. See docs/internals/performance.md.
import { parseArgs } from "node:util";
import { formatRate } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS } from "@/lib/base/time";
import { incidentDay, isTrueCause, planOf, quietDay } from "@/testing/simulation/scenarios";
import { changeIn } from "@/testing/simulation/trial";
import { SHAPES } from "@/testing/simulation/world";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "figures" },
    incidents: { type: "string", default: "96" },
    quiet: { type: "string", default: "50" },
    requests: { type: "string", default: "10000" },
    shape: { type: "string", multiple: true, default: [...SHAPES] },
  },
});
const [LEAST_FIRST, MOST_FALSE] = [0.9, 0.02];
const shapes = SHAPES.filter((shape) => values.shape.includes(shape));
const plans = (count: string) =>
  shapes.flatMap((shape) =>
    Array.from({ length: Number(count) }, (_, number) => planOf(values.seed, number, Number(values.requests), shape)),
  );

const trials = [];
for (const plan of plans(values.incidents)) {
  const { calls, incident } = incidentDay(plan);
  const change = await changeIn(calls, plan.nowMs);
  const isFirst = isTrueCause(incident, change?.findings[0]);
  const offMinutes = change && Math.abs(+change.onset - incident.fromMs) / MINUTE_MS;
  trials.push({ shape: plan.shape, kind: incident.kind, isFirst, offMinutes });
  const said = change?.findings[0]?.sentence ?? change?.sentence ?? "no rise";
  if (!isFirst) console.log(`${plan.shape} ${plan.number}, ${incident.kind}: ${said}`);
}

let falseRises = 0;
for (const plan of plans(values.quiet)) {
  const change = await changeIn(quietDay(plan), plan.nowMs);
  if (!change) continue;
  falseRises++;
  console.log(`${plan.shape} ${plan.number}, quiet: ${change.findings[0]?.sentence ?? change.sentence}`);
}

const firsts = (some: { isFirst: boolean }[]): number => some.filter(({ isFirst }) => isFirst).length;
const report = (name: string, some: { isFirst: boolean }[]): void =>
  console.log(`${name.padEnd(44)}${formatRate(firsts(some), some.length)}`);
console.log("\nTrue cause first");
for (const by of ["kind", "shape"] as const) {
  for (const [name, own] of groupBy(trials, (trial) => trial[by])) report(`  ${name}`, own);
  console.log();
}
report("All incidents", trials);
const offs = trials.flatMap(({ offMinutes }) => offMinutes ?? []).sort((one, other) => one - other);
const off = (share: number): string => offs[Math.floor(offs.length * share)]?.toFixed(1);
const quietDays = shapes.length * Number(values.quiet);
console.log(`\nNo rise found: ${formatRate(trials.length - offs.length, trials.length)}`);
console.log(`Minutes between the onset and the true one: median ${off(0.5)}, 90th percentile ${off(0.9)}`);
console.log(`Quiet days with an onset or a finding: ${formatRate(falseRises, quietDays)}`);

if (firsts(trials) < LEAST_FIRST * trials.length || falseRises > MOST_FALSE * quietDays) process.exitCode = 1;
