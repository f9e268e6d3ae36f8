import type { QueryScope } from "@/db/core/scope";
import { runMetrics } from "@/db/counts/run-counts";
import { tallyEntries } from "@/db/counts/tally";
import { countTraces } from "@/db/counts/trace-counts";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import type { ImportedRange } from "@/lib/import/report";
import { filterWith } from "@/lib/model/filter";
import { countOutcomes, totalOf } from "@/lib/model/rates";
import { outcomesOf } from "@/lib/outcome/bits";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import { OUTCOMES } from "@/lib/outcome/names";

const isOk = ({ outcomes }: { outcomes: number }): boolean => outcomesOf(outcomes).every((one) => one === "ok");

function occurring<Name extends string>(names: readonly Name[], counts: Record<Name, number>): [Name, number][] {
  return names.filter((name) => counts[name] > 0).map((name) => [name, counts[name]]);
}

/** How calls and runs ended in the whole minutes around these two starts. */
export async function summarizeRange(scope: QueryScope, firstMs: number, lastMs: number): Promise<ImportedRange> {
  const time = { from: floorTo(firstMs, MINUTE_MS), to: floorTo(lastMs + MINUTE_MS, MINUTE_MS) };
  const filter = filterWith({ time });
  const [calls, { runs, endings }, { total }] = await Promise.all([
    tallyEntries(scope, filter, { by: ["outcomes"] }),
    runMetrics(scope, filter),
    countTraces(scope, filter),
  ]);
  return {
    from: time.from.toISOString(),
    to: time.to.toISOString(),
    traces: total,
    calls: totalOf(calls),
    outcomes: occurring(OUTCOMES, { ...countOutcomes(calls), ok: totalOf(calls.filter(isOk)) }),
    runs,
    endings: occurring(RUN_ENDINGS, endings),
  };
}
