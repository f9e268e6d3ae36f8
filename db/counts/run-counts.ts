import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { countEndings, type RunCounts } from "@/lib/model/runs";
import { type Proportion, proportionOf } from "@/lib/stats/proportion";
import type { QueryScope } from "../core/scope";
import { type TallyOptions, tallyEntries } from "./tally";

interface RunMetrics extends RunCounts {
  /** Those that pass the whole filter. Only where some were sampled, and a list's count does not give their share. */
  share?: Proportion;
}

/** The finished runs that pass every filter except those on how they ended. */
export async function runMetrics(
  scope: QueryScope,
  filter: TraceFilter,
  { history }: Pick<TallyOptions<never>, "history"> = {},
): Promise<RunMetrics> {
  const all = await tallyEntries(scope, denominatorOf(filter), { by: ["ending"], unit: "run", history });
  const counts = countEndings(all);
  if (!counts.sampled) return counts;
  return { ...counts, share: proportionOf(await tallyEntries(scope, filter, { by: [], unit: "run", history }), all) };
}
