/** Constant SQL that records how the counts change when rows come (+1) or go (-1). `source` names a table or CTE. */
type Sign = 1 | -1;

/** What the counts add up beside the number of entries, each as SQL over a row of `entries`. */
export const ENTRY_SUMS = {
  input_tokens: "input_tokens",
  output_tokens: "output_tokens",
  cache_read_tokens: "cache_read_tokens",
  cache_write_tokens: "cache_write_tokens",
  cost_nanos: "cost_nanos",
  priced_tokens:
    "case when cost_nanos is not null then coalesce(input_tokens, 0)::bigint + coalesce(output_tokens, 0) end",
} as const;
export const SUM_COLUMNS = Object.keys(ENTRY_SUMS) as (keyof typeof ENTRY_SUMS)[];

/** The sums that a tally reads. The cache's serve only to price counts whose calls are gone. */
export const TALLIED_COLUMNS = ["input_tokens", "output_tokens", "cost_nanos", "priced_tokens"] as const;

export function entryCountChanges(source: string, sign: Sign): string {
  return `
    insert into entry_count_changes (project_id, bucket, series_id, entries, ${SUM_COLUMNS.join(", ")})
    select project_id, date_bin('1 minute', start_time, 'epoch'), series_id, ${sign} * count(*),
      ${SUM_COLUMNS.map((column) => `${sign} * coalesce(sum(${ENTRY_SUMS[column]}), 0)`).join(", ")}
    from ${source} group by 1, 2, 3`;
}

export function traceCountChanges(source: string, sign: Sign): string {
  return `
    insert into trace_count_changes (project_id, bucket, series, traces)
    select project_id, date_bin('1 minute', start_time, 'epoch'), series, ${sign} * count(*)
    from ${source} where series <> '{}' group by 1, 2, 3`;
}
