import { expect, test } from "vitest";
import { migrate } from "@/db/core/migrate";
import { foldCounts } from "@/db/counts/fold";
import { listOutdatedProjects } from "@/db/ingest/reclassify";
import { reclassifyStep } from "@/server/ingest/reclassify-job";
import { createEmptyDatabase } from "../database";
import { loadReleaseDatabase, MIGRATIONS } from "./database";
import { FACTS } from "./fixture";

test.each([
  ["are stored", false],
  ["have expired", true],
])("the release's counts keep a cost where their spans %s", async (_, expired) => {
  const db = await createEmptyDatabase();
  await loadReleaseDatabase(db);
  if (expired) await db.writer`truncate traces, spans, entries, span_logs`;
  await migrate(db, MIGRATIONS);
  for (const id of await listOutdatedProjects(db)) while (!(await reclassifyStep(db, id)).finished);
  await foldCounts(db, new Date(FACTS.made_at));

  const totals = await db.reader`
    select sum(input_tokens)::float8 as input, sum(output_tokens)::float8 as output, sum(cache_read_tokens)::float8 as cached,
      sum(cost_nanos)::float8 as nanos, sum(priced_tokens)::float8 as priced
    from entry_counts c join series s on s.id = c.series_id
    where grain_minutes >= 60 and model = 'gpt-4o' group by grain_minutes`;
  expect(totals).toHaveLength(2);
  for (const { input, output, cached, nanos, priced } of totals) {
    expect(priced).toBe(input + output);
    expect(nanos).toBeGreaterThan(0);
    expect(nanos / ((input - cached) * 2500 + cached * 1250 + output * 10_000)).toBeCloseTo(1, 6);
  }
  expect(await db.reader`select from unpriced_days`).toHaveLength(0);
});
