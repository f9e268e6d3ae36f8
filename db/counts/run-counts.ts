import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { countEndings, type RunCounts } from "@/lib/model/runs";
import type { QueryScope } from "../core/scope";
import { type TallyOptions, tallyEntries } from "./tally";

/** The finished runs that pass every filter except those on how they ended. */
export async function runMetrics(
  scope: QueryScope,
  filter: TraceFilter,
  { history }: Pick<TallyOptions<never>, "history"> = {},
): Promise<RunCounts> {
  return countEndings(await tallyEntries(scope, denominatorOf(filter), { by: ["ending"], unit: "run", history }));
}
