/** Constant SQL that records how the counts change when rows come (+1) or go (-1). `source` names a table or CTE. */
type Sign = 1 | -1;

export const TOKEN_COLUMNS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

export function countEntries(source: string, sign: Sign): string {
  return `
    insert into entry_count_changes (project_id, bucket, series_id, entries, ${TOKEN_COLUMNS.join(", ")})
    select project_id, date_bin('1 minute', start_time, 'epoch'), series_id, ${sign} * count(*),
      ${TOKEN_COLUMNS.map((column) => `${sign} * coalesce(sum(${column}), 0)`).join(", ")}
    from ${source} group by 1, 2, 3`;
}

export function countTraces(source: string, sign: Sign): string {
  return `
    insert into trace_count_changes (project_id, bucket, series, traces)
    select project_id, date_bin('1 minute', start_time, 'epoch'), series, ${sign} * count(*)
    from ${source} where series <> '{}' group by 1, 2, 3`;
}
