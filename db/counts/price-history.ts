import { DAY_MS } from "@/lib/base/time";
import { priceCall } from "@/lib/prices/price-call";
import { type Columns, copyRows } from "../core/bulk";
import type { Database } from "../core/connect";
import { SUM_COLUMNS } from "./changes";

type Hour = Record<(typeof SUM_COLUMNS)[number] | "entries", number> & {
  hour: Date;
  seriesId: number;
  model: string | null;
  provider: string | null;
};

const unpricedIn = (hour: Hour): number => hour.input_tokens + hour.output_tokens - hour.priced_tokens;

/** Only sums are left, so the calls are taken to have been of one size. */
function estimate(hour: Hour): number | null {
  const usual = {
    input: hour.input_tokens / hour.entries,
    output: hour.output_tokens / hour.entries,
    cacheRead: hour.cache_read_tokens / hour.entries,
    cacheWrite: hour.cache_write_tokens / hour.entries,
  };
  const each = priceCall(hour, usual, +hour.hour);
  return each && Math.round((each * hour.entries * unpricedIn(hour)) / (hour.input_tokens + hour.output_tokens));
}

/**
 * Gives a cost to one day's counts whose spans were gone before calls had prices. Returns whether there was such a day.
 * The project's stored traces must have been derived again first, or their calls would be paid for twice.
 */
export function priceOldDay(db: Database, projectId: number): Promise<boolean> {
  return db.writer.begin(async (sql) => {
    const [due] = await sql<{ day: Date }[]>`
      delete from unpriced_days
      where project_id = ${projectId} and day = (select max(day) from unpriced_days where project_id = ${projectId})
      returning day`;
    if (!due) return false;
    const measures = ["entries", ...SUM_COLUMNS];
    const columns = sql.unsafe(["bucket", "series_id", ...measures].join(", "));
    const inDay = sql`project_id = ${projectId} and bucket >= ${due.day} and bucket < ${new Date(+due.day + DAY_MS)}`;
    const hours = await sql<Hour[]>`
      select date_bin('1 hour', bucket, 'epoch') as hour, s.id::float8 as "seriesId", s.model, s.provider,
        ${sql.unsafe(measures.map((measure) => `sum(${measure})::float8 as ${measure}`).join(", "))}
      from (
        select ${columns} from entry_counts where ${inDay} and grain_minutes = 60
        union all select ${columns} from entry_count_changes where ${inDay}
      ) c join series s on s.id = c.series_id and s.kind <> 'run'
      group by 1, s.id, s.model, s.provider
      having sum(entries) > 0 and sum(input_tokens + output_tokens - priced_tokens) > 0`;
    const change: Columns<Hour> = {
      ...Object.fromEntries(measures.map((measure) => [measure, ["bigint", () => 0]])),
      project_id: ["int", () => projectId],
      bucket: ["epoch_ms", ({ hour }) => +hour],
      series_id: ["bigint", ({ seriesId }) => seriesId],
      cost_nanos: ["bigint", estimate],
      priced_tokens: ["bigint", unpricedIn],
    };
    await copyRows(
      sql,
      "entry_count_changes",
      change,
      hours.filter((hour) => estimate(hour) !== null),
    );
    return true;
  });
}
