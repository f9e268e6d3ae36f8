// Ingest, reads, memory and disk of the real command with its embedded database, or on a --server. See docs/internals/performance.md.
import { parseArgs } from "node:util";
import { DAY_MS } from "@/lib/base/time";
import { listNodes } from "@/testing/scratch-database";
import { reportAlertRules } from "./scale/alert-rules";
import {
  reportIngest,
  reportLongTraces,
  reportReads,
  reportReadsUnderIngest,
  reportSize,
  reportStart,
} from "./scale/measures";
import { reportOverload } from "./scale/overload";
import { figure, heading, machine } from "./scale/report";
import { withTarget } from "./scale/target";
import { ingest, settle } from "./scale/writes";

const { values } = parseArgs({
  options: { spans: { type: "string", default: "10000000" }, keep: { type: "string" }, server: { type: "string" } },
});
const spans = Number(values.spans);
const nodes = values.server ? await listNodes(values.server) : undefined;
const WEEK = { overMs: 7 * DAY_MS };

console.log(machine());

heading("Ingest into an empty database");
const emptyRate = await withTarget((target) => reportIngest(target, spans / 25), { nodes });

await withTarget(
  async (target) => {
    await ingest(target, { spans: spans / 10, ...WEEK });
    await settle(target);
    heading(`Reads with ${(spans / 10).toLocaleString("en-US")} spans`);
    const smallP95 = await reportReads(target);

    heading(`Filling up to ${spans.toLocaleString("en-US")} spans`);
    const memory: number[] = [];
    const sampler = setInterval(() => memory.push(target.residentMegabytes()), 2000);
    figure(
      "Spans a second",
      await ingest(target, { spans: spans * 0.9, ...WEEK }).finally(() => clearInterval(sampler)),
    );
    const quarters = [0, 1, 2, 3].map((quarter) =>
      Math.round(Math.max(...memory.slice((memory.length * quarter) / 4, (memory.length * (quarter + 1)) / 4))),
    );
    figure("Peak memory of the app in each quarter, MB", quarters.join(", "));
    await settle(target);
    await reportSize(target);

    heading(`Reads with ${spans.toLocaleString("en-US")} spans`);
    const ratios = (await reportReads(target)).map((p95, pass) => (p95 / smallP95[pass]).toFixed(2));
    figure("List p95 against a tenth of the spans, in each pass", ratios.join(", "));
    await reportStart(target);

    heading("Alert rules");
    await reportAlertRules(target.db);

    heading("Ingest into the full database");
    const fullRate = await ingest(target, { spans: spans / 25, encodedFirst: true });
    figure("Spans a second", fullRate);
    figure("Against the empty database", fullRate / emptyRate, 2);
    await reportReadsUnderIngest(target, emptyRate / 2);

    heading("Long traces, sent 100 spans at a time");
    await reportLongTraces(target);

    heading("Ten times the capacity");
    await reportOverload(target, emptyRate * 10);
  },
  { keptDataDir: values.keep, nodes },
);
