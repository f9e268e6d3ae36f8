import { isDeepStrictEqual } from "node:util";
import type { Database } from "@/db/core/connect";
import type { QueryScope } from "@/db/core/scope";
import { readRevisions } from "@/db/ingest/revisions";
import { readRecentPeriods } from "@/db/issues/periods";
import { changeTriage, findIssue, listDueIssues, setUnchecked } from "@/db/issues/store";
import { listTraces } from "@/db/traces/trace-list";
import { asJudged, issueFilter } from "@/lib/issues/group";
import {
  MIN_SPANS_TO_REOPEN,
  MIN_TRACES_TO_REOPEN,
  nextTriage,
  periodsSince,
  type RecentTraffic,
} from "@/lib/issues/transitions";
import type { Issue } from "@/lib/issues/types";
import type { Project } from "@/lib/model/project";
import { sumProportions } from "@/lib/stats/proportion";

/** A run stops after this long, and the next begins with the issues that it left. */
const RUN_BUDGET_MS = 2000;

async function observe(scope: QueryScope, issue: Issue, revisedUntil: number): Promise<RecentTraffic> {
  const { triage } = issue;
  const nothing = { periods: [], traces: 0 };
  if (triage.state === "open" || (triage.state === "ignored" && triage.until !== null)) return nothing;
  if (+issue.lastSeen < triage.since) return nothing;
  const periods = await readRecentPeriods(scope, issue, Math.max(triage.since, revisedUntil));
  const bad = periodsSince(triage, periods).filter((period) => period.bad > 0);
  if (sumProportions(bad).bad < MIN_SPANS_TO_REOPEN) return nothing;
  const filter = issueFilter(issue, {
    release: [...new Set(bad.map(({ release }) => release))],
    time: { from: new Date(Math.min(...bad.map(({ start }) => start))) },
  });
  const { traces } = await listTraces(scope, filter, { limit: MIN_TRACES_TO_REOPEN });
  return { periods, traces: traces.length };
}

async function check(scope: QueryScope, id: string): Promise<void> {
  const issue = await findIssue(scope, id);
  if (!issue) return;
  // Spans that newer rules have moved into the issue are no news.
  const { endings } = await readRevisions(scope);
  const next = nextTriage(issue.triage, await observe(scope, asJudged(issue), endings), scope.now);
  if (next === issue.triage) return;
  if ((await readRevisions(scope)).endings !== endings) return await check(scope, id);
  // A person, or another copy of the app, may have changed it meanwhile.
  await changeTriage(scope, id, { actor: null }, (current) => (isDeepStrictEqual(current, issue.triage) ? next : null));
}

/** Opens again the issues that have regressed or escalated, and those that were ignored until now. */
export async function watchIssues(db: Database, projects: Project[], now: Date): Promise<void> {
  const deadline = performance.now() + RUN_BUDGET_MS;
  for (const due of await listDueIssues(db, now)) {
    const project = projects.find(({ id }) => id === due.projectId);
    if (!project) continue;
    // Cleared first, so that a span which comes during the check asks for another.
    await setUnchecked(db, due, null);
    await check({ db, project, now }, due.id).catch(async (error) => {
      await setUnchecked(db, due, now);
      throw error;
    });
    if (performance.now() > deadline) return;
  }
}
