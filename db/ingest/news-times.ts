// For an upsert of `traces`, whose `excluded.arrived_at` is the present. `db/counts/news.ts` reads these times.

const isFinished = (row: string): string =>
  `(${row}.ending is not null and (${row}.has_root or ${row}.derive_at is null))`;
const stamp = (column: string, when: string): string =>
  `${column} = case when ${when} then excluded.arrived_at else traces.${column} end`;

/** Notes what a reader of the list has yet to see. A trace that has just become a run is new to the list of runs. */
export const STAMP_NEWS: string = [
  stamp(
    "arrived_at",
    "traces.series = '{}' or (traces.ending is null and traces.outcomes = 0 and (excluded.ending is not null or excluded.outcomes <> 0))",
  ),
  stamp("flagged_at", "(excluded.outcomes & ~traces.outcomes) <> 0"),
  stamp(
    "finished_at",
    `${isFinished("excluded")} and (not ${isFinished("traces")} or traces.ending <> excluded.ending)`,
  ),
].join(", ");
