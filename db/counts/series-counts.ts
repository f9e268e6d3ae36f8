import { MINUTE_MS } from "@/lib/base/time";
import type { SeriesCounts } from "@/lib/changes/source";
import { SeriesIndex } from "@/lib/model/series-index";
import type { QueryScope } from "../core/scope";
import { ENTRY_COUNT_WIDTH, inSnapshot, visitBlocks } from "./blocks";
import { countSources } from "./count-sources";
import type { Fragment, Selection } from "./selection";
import { describeSeries, groupSeries } from "./series";

type Counts = Pick<SeriesCounts, "matches" | "minutes" | "counts"> & { id: number };

/** Each counted series over time. Both conditions are on `series s`. */
export async function countsBySeries(
  scope: QueryScope,
  selection: Selection,
  { isCounted, matches }: Record<"isCounted" | "matches", Fragment>,
  bucketMs: number,
): Promise<SeriesCounts[]> {
  const { segments, rows } = countSources(scope, selection, { bucketMs });
  if (!rows) return [];
  const { all, index } = await inSnapshot(scope.db, async (sql) => {
    const minute = sql`floor(date_part('epoch', bucket) / ${bucketMs / 1000}::float8) * ${bucketMs / MINUTE_MS}::float8`;
    const [[{ loose }], groups] = await Promise.all([
      sql<[{ loose: [id: number, minute: number, count: number][] | null }]>`
        select json_agg(array[series_id, minute, entries]) as loose from (
          select series_id, (${minute})::bigint as minute, sum(entries)::bigint as entries from (${rows}) c
          where series_id in (select id from series s where ${isCounted}) group by 1, 2
        ) c`,
      groupSeries<{ matches: boolean }>(sql, isCounted, [sql`(${matches}) is true as matches`]),
    ]);
    const all = groups.flatMap(({ values, ids }) =>
      ids.map((id): Counts => ({ id, matches: values.matches, minutes: [], counts: [] })),
    );
    const index = new SeriesIndex(all.map(({ id }) => [id]));
    const add = (id: number, minute: number, count: number): void => {
      const position = index.positionOf(id);
      if (position < 0) return;
      const { minutes, counts } = all[position] as Counts;
      minutes.push(minute);
      counts.push(count);
    };
    for (const row of loose ?? []) add(...row);
    await visitBlocks(scope, sql, "entry_counts", segments, (startMs, block) => {
      const minute = Math.round((startMs - (startMs % bucketMs)) / MINUTE_MS);
      for (let at = 0; at < block.length; at += ENTRY_COUNT_WIDTH)
        add(block[at] as number, minute, block[at + 1] as number);
    });
    return { all, index };
  });
  const seen = all.filter(({ counts }) => counts.length > 0).map(({ id }) => id);
  return (await describeSeries(scope.db, seen)).map((series) => {
    const { id, outcomes, service, environment, operation, release, prompt_version, model, provider } = series;
    const { matches, minutes, counts } = all[index.positionOf(id)] as Counts;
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
  });
}
