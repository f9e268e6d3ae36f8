// A scrape reads the latest stored counts and claims, for this copy, what no copy has counted yet. So ingest does no
// work for the counters, and their sum over copies is what was stored.
import { createHash } from "node:crypto";
import type { QueryScope } from "@/db/core/scope";
import { readLedger, replaceLedger } from "@/db/counts/counter-ledger";
import { type Tally, tallyEntries } from "@/db/counts/tally";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import { type Cell, raiseMarks } from "@/lib/model/counter-marks";
import { filterWith, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { RATED_OUTCOMES } from "@/lib/model/rates";
import { COUNT_UNITS, type CountUnit } from "@/lib/model/units";
import { outcomesOf } from "@/lib/outcome/bits";
import { weightOf } from "@/lib/stats/weights";
import type { LabelSet, LabelSets, LabelValues } from "./label-sets";

/** By then the other spans of a call or a run have nearly always come, and it stays as it is. */
const SETTLE_MS = 30_000;
/** Twice as long as exporters retry. What ended earlier is history, and no burst. */
const LATE_MS = 10 * MINUTE_MS;
/** The shortest for which counting by the end need not read every entry. */
const BUCKET_MS = 5 * MINUTE_MS;

export const LAST_LABEL = { call: "model", run: "operation" } as const;

/** The key of a total in a label set. Without an outcome, that of all. */
export const totalKey = (unit: CountUnit, outcome = ""): string => `${unit}:${outcome}`;

type Counts = Tally<"service" | "environment" | "outcomes" | "ending"> & { unit: CountUnit; values: LabelValues };

async function readCounts(scope: QueryScope, when: Partial<TraceFilter>, bucketMs?: number): Promise<Counts[]> {
  const reads = COUNT_UNITS.map(async (unit) => {
    const last = LAST_LABEL[unit];
    const tallies = await tallyEntries(scope, filterWith(when), {
      by: ["service", "environment", last, "outcomes", "ending"],
      unit,
      bucketMs,
      plainNames: true,
    });
    return tallies.map((tally): Counts => {
      const values: LabelValues = [tally.service || NO_VALUE, tally.environment || NO_VALUE, tally[last] || NO_VALUE];
      return { ...tally, unit, values };
    });
  });
  // Where there are too many, the busiest keep their labels.
  return (await Promise.all(reads)).flat().sort((a, b) => b.count - a.count);
}

function totalKeysOf({ ending, outcomes }: Counts): string[] {
  if (ending) return [totalKey("run", ending)];
  const rated = outcomesOf(outcomes).filter((outcome) => RATED_OUTCOMES.includes(outcome));
  return [totalKey("call"), ...rated.map((outcome) => totalKey("call", outcome))];
}

/** The ledger is out of reach of erasure, so it holds no names. */
function hashOf(names: string[]): string {
  return createHash("sha256").update(JSON.stringify(names)).digest("base64url").slice(0, 12);
}

interface ClaimOptions {
  /** Nothing that ended before this is counted. */
  since?: Date;
  isFirstScrape: boolean;
}

export async function claimOutcomes(
  scope: QueryScope,
  counters: Record<CountUnit, LabelSets>,
  { since, isFirstScrape }: ClaimOptions,
): Promise<void> {
  const { now } = scope;
  const ledger = await readLedger(scope);
  // Copies' clocks differ, and neither end may go back.
  const from = new Date(Math.max(+floorTo(+now - LATE_MS, BUCKET_MS), +(ledger?.from ?? 0), +(since ?? 0)));
  const to = new Date(Math.max(+now - SETTLE_MS, +(ledger?.to ?? 0)));
  const [settled, newest] = await Promise.all([
    from < to ? readCounts(scope, { time: { from, to }, at: "end" }, BUCKET_MS) : [],
    readCounts(scope, { time: { from: floorTo(+now - SETTLE_MS, MINUTE_MS) } }),
  ]);

  const targets = new Map<string, LabelSet>();
  const cells = settled.flatMap((counts): Cell[] => {
    const { unit, values, bucket } = counts;
    const [labels, service] = [hashOf([unit, ...values]), hashOf([values[0]])];
    targets.set(labels, counters[unit].use(values, now));
    return totalKeysOf(counts).map((outcome) => ({
      bucketMs: +bucket,
      outcome,
      labels,
      service,
      count: weightOf(counts),
    }));
  });
  // These show at 0 while they settle.
  for (const { unit, values } of newest) counters[unit].use(values, now);

  // `rate()` passes over a series' first value. That is right only for what came before anybody scraped.
  const isBacklog = isFirstScrape && !(ledger && ledger.to >= from);
  const { taken, marks } = raiseMarks(
    ledger?.marks.filter(({ bucketMs }) => bucketMs + BUCKET_MS > +from) ?? [],
    cells,
    {
      mayTake: ({ labels }) => isBacklog || targets.get(labels)?.isShown === true,
      afterDeletion: ledger?.afterDeletion ?? false,
    },
  );
  if (!(await replaceLedger(scope, ledger?.version, { from, to, marks }))) return;
  for (const { labels, outcome, count } of taken) {
    const totals = targets.get(labels)?.totals;
    totals?.set(outcome, (totals.get(outcome) ?? 0) + count);
  }
}
