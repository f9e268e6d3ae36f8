import type { SeriesCounts } from "@/lib/changes/source";
import { MINUTE_MS } from "@/lib/traces/time-range";
import { ENTRY_COUNT_WIDTH, inSnapshot, visitBlocks } from "../counts/blocks";
import { countSources } from "./count-sources";
import type { QueryScope } from "./scope";
import type { Fragment, Selection } from "./selection";
import { describeSeries, groupSeries } from "./series";

type Counts = Pick<SeriesCounts, "matches" | "minutes" | "counts">;

/** Each counted series over time. Both conditions are on `series s`. */
export async function countsBySeries(
  scope: QueryScope,
  selection: Selection,
  { isCounted, matches }: Record<"isCounted" | "matches", Fragment>,
  bucketMs: number,
): Promise<SeriesCounts[]> {
  const { segments, rows } = countSources(scope, selection, { bucketMs });
  if (!rows) return [];
  const bySeries = new Map<number, Counts>();
  const add = (id: number, minute: number, count: number): void => {
    const series = bySeries.get(id);
    series?.minutes.push(minute);
    series?.counts.push(count);
  };
  await inSnapshot(scope.db, async (sql) => {
    const minute = sql`floor(date_part('epoch', bucket) / ${bucketMs / 1000}::float8) * ${bucketMs / MINUTE_MS}::float8`;
    const [[{ loose }], groups] = await Promise.all([
      sql<[{ loose: [id: number, minute: number, count: number][] | null }]>`
        select json_agg(array[series_id, minute, entries]) as loose from (
          select series_id, (${minute})::bigint as minute, sum(entries)::bigint as entries from (${rows}) c
          where series_id in (select id from series s where ${isCounted}) group by 1, 2
        ) c`,
      groupSeries<{ matches: boolean }>(sql, isCounted, [sql`(${matches}) is true as matches`]),
    ]);
    for (const { values, ids } of groups) {
      for (const id of ids) bySeries.set(id, { matches: values.matches, minutes: [], counts: [] });
    }
    for (const row of loose ?? []) add(...row);
    await visitBlocks(scope, sql, "entry_counts", segments, (startMs, block) => {
      const minute = Math.round((startMs - (startMs % bucketMs)) / MINUTE_MS);
      for (let at = 0; at < block.length; at += ENTRY_COUNT_WIDTH)
        add(block[at] as number, minute, block[at + 1] as number);
    });
  });
  for (const [id, { counts }] of bySeries) if (counts.length === 0) bySeries.delete(id);
  const described = await describeSeries(scope.db, bySeries.keys());
  return described.map(
    ({ id, outcomes, service, environment, operation, release, prompt_version, model, provider }) => {
      const { matches, minutes, counts } = bySeries.get(id) as Counts;
      return {
        id: String(id),
        outcomes,
        service,
        environment,
        operation,
        release,
        prompt_version,
        model,
        provider,
        matches,
        minutes,
        counts,
      };
    },
  );
}
