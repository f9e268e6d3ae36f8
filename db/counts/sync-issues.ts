import { MINUTE_MS } from "@/lib/base/time";
import { type GroupedSeries, groupKey, issueFilter, issueGroupsOf } from "@/lib/issues/group";
import type { IssueGroup } from "@/lib/issues/types";
import type { EntryKind } from "@/lib/model/entries";
import { onlyName } from "@/lib/model/renames";
import { outcomeBits } from "@/lib/outcome/bits";
import { CAUSE_MARKS } from "@/lib/outcome/names";
import { withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { contentId } from "../core/content-id";
import { LOCKS } from "../core/locks";
import { findFormerIssues, type Heir, takeOver } from "./carry-issues";
import { issueChangesOf } from "./issue-changes";
import { facetCondition, joined } from "./selection";

/** A series that gained or lost entries from `from` to `to`. */
interface Change extends GroupedSeries {
  seriesId: string;
  projectId: number;
  kind: EntryKind;
  formerOperation: string | null;
  from: Date;
  to: Date;
  removed: boolean;
}

interface Touched extends IssueGroup, Heir {
  firstSeen: Date | null;
  lastSeen: Date | null;
  changes: Change[];
}

function issueId(projectId: number, group: IssueGroup): string {
  return contentId(`${projectId}\0${groupKey(group)}`).toString(36);
}

/** The queue is taken and the changes that wait to be folded are only read, in one snapshot, so none is missed. */
async function takeChanges(sql: Sql): Promise<Touched[]> {
  const [{ taken }] = await sql<[{ taken: string | null }]>`
    with queued as (delete from issue_changes returning *)
    select json_agg(changes)::text as taken
    from (select * from queued union all ${sql.unsafe(issueChangesOf("entry_count_changes"))}) changes`;
  if (!taken) return [];
  const all = await sql<Change[]>`
    select s.id::text as "seriesId", s.project_id as "projectId", s.kind, s.cause, s.outcomes, s.service, s.environment, s.operation,
      nullif(s.former_operation, s.operation) as "formerOperation", min(first_minute) as from, max(last_minute) + interval '1 minute' as to, bool_or(removed) as removed
    from json_to_recordset(${taken}::text::json) as c (series_id bigint, first_minute timestamptz, last_minute timestamptz, removed boolean)
      join series s on s.id = c.series_id
    where s.kind <> 'run' and s.provisional is null
      and (s.cause <> 'cancelled' or (s.outcomes & ${outcomeBits(CAUSE_MARKS)}) <> 0)
    group by s.id`;
  // The lock keeps a project from being deleted before its issues are saved.
  const projects = await sql<{ id: number }[]>`
    select id from projects where id = any(${[...new Set(all.map(({ projectId }) => projectId))]}::int[]) for key share`;
  const projectIds = new Set(projects.map(({ id }) => id));
  const changes = all.filter(({ projectId }) => projectIds.has(projectId));
  const touched = new Map<string, Touched>();
  for (const change of changes) {
    for (const group of issueGroupsOf(change)) {
      const id = issueId(change.projectId, group);
      const issue: Touched = touched.get(id) ?? {
        ...group,
        id,
        projectId: change.projectId,
        firstSeen: null,
        lastSeen: null,
        isFresh: true,
        formerIds: [],
        changes: [],
      };
      touched.set(id, issue).get(id)?.changes.push(change);
      const formerId =
        change.formerOperation && issueId(change.projectId, { ...group, operation: change.formerOperation });
      if (formerId && !issue.formerIds.includes(formerId)) issue.formerIds.push(formerId);
    }
  }
  if (touched.size === 0) return [];
  const known = await sql<Pick<Touched, "id" | "firstSeen" | "lastSeen">[]>`
    select id, first_seen as "firstSeen", last_seen as "lastSeen" from issues
    where project_id = any(${[...projectIds]}::int[]) and id = any(${[...touched.keys()]}::text[])`;
  for (const issue of known) Object.assign(touched.get(issue.id) ?? {}, issue, { isFresh: false });
  return [...touched.values()];
}

interface Probe {
  issue: Touched;
  seriesId: string;
  from: number;
  to: number;
}

/** The earliest and latest entry that each issue's probes find. */
async function runProbes(sql: Sql, probes: Probe[]): Promise<Map<string, { first: Date; last: Date }>> {
  const found = await withRows<Probe, { id: string; first: Date; last: Date }>(
    sql,
    {
      id: ["text", ({ issue }) => issue.id],
      series_id: ["bigint", ({ seriesId }) => seriesId],
      since: ["epoch_ms", ({ from }) => from],
      until: ["epoch_ms", ({ to }) => to],
    },
    probes.filter(({ from, to }) => from < to),
    (_, select) => `
      select p.id, min(e.start_time) as first, max(e.start_time) as last
      from (${select}) p join entries e on e.series_id = p.series_id and e.start_time >= p.since and e.start_time < p.until
      group by p.id`,
  );
  return new Map(found.map((row) => [row.id, row]));
}

/** Reads only the entries outside the time that the issue is known to span, which are all new. */
function probesOutside(issue: Touched): Probe[] {
  const { firstSeen, lastSeen } = issue;
  return issue.changes.flatMap(({ seriesId, from, to }) =>
    firstSeen && lastSeen
      ? [
          { issue, seriesId, from: +from, to: Math.min(+to, +firstSeen) },
          { issue, seriesId, from: Math.max(+from, +lastSeen + 1), to: +to },
        ]
      : [{ issue, seriesId, from: +from, to: +to }],
  );
}

/** The issues whose first or last span has been deleted, or has moved to another issue now that its parent is known. */
async function withEndLost(sql: Sql, issues: Touched[], end: "firstSeen" | "lastSeen"): Promise<Touched[]> {
  const doubted = issues.filter((issue) =>
    issue.changes.some(({ removed, from, to }) => removed && issue[end] && issue[end] >= from && issue[end] < to),
  );
  const probes = doubted.flatMap((issue) =>
    issue.changes.map(({ seriesId }) => ({ issue, seriesId, from: Number(issue[end]), to: Number(issue[end]) + 1 })),
  );
  const found = await runProbes(sql, probes);
  return doubted.filter(({ id }) => !found.has(id));
}

/** Looks through all of an issue's entries. Before them, a first span that retention has taken is still believed. */
async function findEnds(sql: Sql, issue: Touched, firstLost: boolean): Promise<void> {
  const filter = issueFilter({ ...issue, countedAs: [onlyName(issue.operation)] });
  const conditions = (["cause", "service", "environment", "operation", "ending"] as const).map((key) =>
    facetCondition(sql, filter, key),
  );
  const [{ ids }] = await sql<[{ ids: string[] }]>`
    select array(
      select id from series s where s.project_id = ${issue.projectId} and s.provisional is null and ${joined(sql, conditions, "and")}
    ) as ids`;
  const [{ first, last }] = await sql<[{ first: Date | null; last: Date | null }]>`
    select min(start_time) as first, max(start_time) as last
    from (select start_time from entries where series_id = any(${ids}::bigint[]) offset 0) e`;
  if (firstLost) issue.firstSeen = first;
  issue.lastSeen = last ?? (issue.firstSeen && (await lastCountedHour(sql, issue, ids, issue.firstSeen)));
}

async function lastCountedHour(sql: Sql, issue: Touched, seriesIds: string[], firstSeen: Date): Promise<Date> {
  const lost = issue.lastSeen ?? firstSeen;
  const [{ hour }] = await sql<[{ hour: Date }]>`
    select greatest(max(bucket), ${firstSeen}) as hour from entry_counts
    where project_id = ${issue.projectId} and grain_minutes = 60 and series_id = any(${seriesIds}::bigint[])
      and bucket > ${new Date(+firstSeen - 60 * MINUTE_MS)} and bucket <= ${new Date(+lost - 60 * MINUTE_MS)}`;
  return hour;
}

async function save(sql: Sql, issues: Touched[]): Promise<void> {
  await withRows(
    sql,
    {
      project_id: ["int", (issue) => issue.projectId],
      id: ["text", (issue) => issue.id],
      cause: ["text", (issue) => issue.cause],
      service: ["text", (issue) => issue.service],
      environment: ["text", (issue) => issue.environment],
      operation: ["text", (issue) => issue.operation],
      first_seen: ["epoch_ms", ({ firstSeen }) => firstSeen && +firstSeen],
      last_seen: ["epoch_ms", ({ lastSeen }) => lastSeen && +lastSeen],
      has_steps: ["boolean", ({ changes }) => changes.some(({ kind }) => kind === "step")],
    },
    issues,
    (names, select) => `
      insert into issues (${names}) ${select} on conflict (project_id, id) do update
      set first_seen = excluded.first_seen, last_seen = excluded.last_seen, has_steps = issues.has_steps or excluded.has_steps,
        unchecked_since = case when issues.triage ->> 'state' <> 'open' then coalesce(issues.unchecked_since, now()) end`,
  );
}

/** The former issues are read first, since saving takes from them the first span of those that have moved. */
async function saveWithFormer(sql: Sql, issues: Touched[]): Promise<void> {
  const formers = await findFormerIssues(sql, issues);
  for (const issue of issues) {
    for (const { firstSeen } of formers.get(issue.id) ?? []) {
      if (firstSeen && issue.firstSeen && firstSeen < issue.firstSeen) issue.firstSeen = firstSeen;
    }
  }
  await save(sql, issues);
  for (const issue of issues) {
    const own = formers.get(issue.id);
    if (own) await takeOver(sql, issue, own);
  }
}

/**
 * Opens an issue for each new group of bad spans and keeps first and last seen exact, unless another copy of the app
 * is doing so. Meeting a change twice does no harm. A span whose operation is provisional waits, since an issue under that
 * name would vanish with whatever was noted on it.
 */
export async function syncIssues(db: Database): Promise<void> {
  await db.writer.begin(async (sql) => {
    const [turn] = await sql<{ ours: boolean }[]>`select pg_try_advisory_xact_lock(${LOCKS.issues}) as ours`;
    const issues = turn?.ours ? await takeChanges(sql) : [];
    const found = await runProbes(sql, issues.flatMap(probesOutside));
    for (const issue of issues) {
      const { first, last } = found.get(issue.id) ?? {};
      if (first && !(issue.firstSeen && issue.firstSeen < first)) issue.firstSeen = first;
      if (last && !(issue.lastSeen && issue.lastSeen > last)) issue.lastSeen = last;
    }
    const firstLost = new Set(await withEndLost(sql, issues, "firstSeen"));
    for (const issue of new Set([...firstLost, ...(await withEndLost(sql, issues, "lastSeen"))])) {
      await findEnds(sql, issue, firstLost.has(issue));
    }
    await saveWithFormer(sql, issues);
  });
}
