import type { Database } from "@/db/core/connect";
import type { QueryScope } from "@/db/core/scope";
import { readHistogram } from "@/db/counts/histogram";
import { countTraces } from "@/db/counts/trace-counts";
import { countUsersOfCalls } from "@/db/counts/users";
import { overviewCounts } from "@/db/overview/overview";
import { listProjects } from "@/db/projects/projects";
import { latestTraceTime } from "@/db/traces/activity";
import { MINUTE_MS } from "@/lib/base/time";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import type { Job } from "./scheduler";

const MOST_PROJECTS = 3;
const RANGES = ["24h", "7d"];
const HISTOGRAM_BARS = 100;

/** What comes meanwhile is left for the next page to load. */
const EVERY_MS = 15 * MINUTE_MS;

async function readPages(scope: QueryScope, filter: TraceFilter): Promise<void> {
  await overviewCounts(scope, filter);
  await countUsersOfCalls(scope, { ...filter, ending: ["bad"] });
  await countTraces(scope, filter);
  await readHistogram(scope, filter, HISTOGRAM_BARS);
}

/** Reads the usual ranges of the projects that were last in use, which brings their counts into memory. */
async function warmCounts(db: Database, now: Date): Promise<void> {
  const active = [];
  for (const project of await listProjects(db)) {
    const scope = { db, project, now };
    const latest = await latestTraceTime(scope);
    if (latest) active.push({ scope, latest });
  }
  for (const { scope } of active.sort((a, b) => +b.latest - +a.latest).slice(0, MOST_PROJECTS)) {
    for (const range of RANGES) {
      await Promise.all([
        readPages(scope, filterWith({ time: { range } })),
        db.prepareSearches?.(scope.project, now, { range }),
      ]);
    }
  }
}

/** So that the first to open a page after a start, or in the morning, does not wait for them. */
export function warmCountsJob({ db }: { db: Database }): Job {
  return { name: "load counts", everyMs: EVERY_MS, run: (now) => warmCounts(db, now) };
}
