// The same traffic and reads on a Citus coordinator alone, and spread over its workers. See docs/internals/performance.md.
import { parseArgs } from "node:util";
import { DEFAULT_SHARDS } from "@/db/core/distribute";
import { DAY_MS } from "@/lib/base/time";
import { listNodes } from "@/testing/scratch-database";
import { familyProcessorSeconds, findPostmaster } from "./scale/processes";
import { FILTERS, percentile, timeEach } from "./scale/reads";
import { compared, figure, heading, machine } from "./scale/report";
import { type BenchTarget, withTarget } from "./scale/target";
import { SPANS_PER_BATCH } from "./scale/traffic";
import { ingest, settle } from "./scale/writes";

const { values } = parseArgs({
  options: {
    spans: { type: "string", default: "1000000" },
    server: { type: "string" },
    shards: { type: "string", default: String(DEFAULT_SHARDS) },
  },
});
if (!values.server) {
  console.log("Not run: it needs --server, with a superuser's URL of a Citus coordinator.");
  process.exit();
}
const spans = Number(values.spans);
const nodes = await listNodes(values.server);
if (nodes.length === 1) throw new Error("That database has no Citus workers.");
const [coordinator, ...workers] = await Promise.all(nodes.map(({ href }) => findPostmaster(href)));

const SCOPES = ["", "service=service-7", "model=model-4", "provider=openai", "service=absent"];
const over = (path: string, filters: string[]): string[] =>
  filters.flatMap((filter) => ["24h", "7d"].map((range) => `${path}?${filter}&range=${range}`));
const READS = {
  "The list": over("/api/v1/traces", FILTERS),
  "Facets and rates": over("/api/v1/metrics", FILTERS),
  "The traces page": over("/traces", [...SCOPES, "outcome=truncated", "cause=rate_limit"]),
  "The overview": over("/", SCOPES),
  "The issues page": over("/issues", SCOPES),
};

/** What the work gave, and the processor seconds that it took in each place. */
async function withCost<Result>(target: BenchTarget, work: () => Promise<Result>) {
  const read = (): number[] => [
    target.processorSeconds().app,
    familyProcessorSeconds(coordinator),
    workers.reduce((seconds, worker) => seconds + familyProcessorSeconds(worker), 0),
  ];
  const before = read();
  const result = await work();
  return { result, seconds: read().map((after, place) => after - before[place]) };
}

async function measure(target: BenchTarget) {
  // Each of these batches spans the week, so that making its partitions is not timed.
  await ingest(target, { spans: 20 * SPANS_PER_BATCH, overMs: 7 * DAY_MS });
  const whole = await withCost(target, () => ingest(target, { spans, overMs: 7 * DAY_MS }));
  const spreadRate = await ingest(target, { spans: spans / 10, scattered: true });
  await settle(target);
  // The first request of each kind loads its code, and opens the connections to the workers.
  await timeEach(
    target,
    Object.values(READS).map(([path]) => path.replace("24h", "30d")),
  );
  const reads = [];
  for (const paths of Object.values(READS)) reads.push(await withCost(target, () => timeEach(target, paths)));
  return { whole, spreadRate, reads };
}

function reportCost(unit: string, scale: number, alone: number[], spread: number[]): void {
  compared(`  the app's processor time, ${unit}`, alone[0] * scale, spread[0] * scale);
  if (Number.isNaN(spread[1] + spread[2])) return;
  compared(`  the coordinator's, ${unit}`, alone[1] * scale, spread[1] * scale);
  compared(`  that of all nodes, ${unit}`, (alone[1] + alone[2]) * scale, (spread[1] + spread[2]) * scale);
}

console.log(machine());
figure("Workers, shards", `${workers.length}, ${values.shards}`);
const alone = await withTarget(measure, { nodes: nodes.slice(0, 1) });
const spread = await withTarget(measure, { nodes, shards: Number(values.shards) });

heading(`Ingest of ${spans.toLocaleString("en-US")} spans: one Postgres, Citus, and Citus against one Postgres`);
compared("Spans a second", alone.whole.result, spread.whole.result);
reportCost("µs a span", 1e6 / spans, alone.whole.seconds, spread.whole.seconds);
compared("With each trace spread over four batches", alone.spreadRate, spread.spreadRate);

heading("Reads");
for (const [index, [name, paths]] of Object.entries(READS).entries()) {
  const [one, many] = [alone.reads[index], spread.reads[index]];
  compared(`${name} (${paths.length} requests), p50 ms`, percentile(one.result, 0.5), percentile(many.result, 0.5));
  compared("  p95 ms", percentile(one.result, 0.95), percentile(many.result, 0.95));
  reportCost("ms a request", 1000 / paths.length, one.seconds, many.seconds);
}
