import {
  and,
  arrayOverlaps,
  asc,
  desc,
  eq,
  inArray,
  isNotNull,
  lt,
  ne,
  notExists,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import { DAY_MS } from "@/lib/base/time";
import type { Activity, Issue, IssueDetails, Triage } from "@/lib/issues/types";
import { HISTORY_DAYS, type Project, retentionStart } from "@/lib/model/project";
import { onlyName } from "@/lib/model/renames";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import { issueActivity, issues } from "../core/schema/issues";
import type { QueryScope } from "../core/scope";
import { listRenames } from "../counts/renames";

const ACTIVITY_SHOWN = 100;
const RELATIVES_SHOWN = 20;
const OWNERS_OFFERED = 100;

function isIssue(project: Project, id: string): SQL | undefined {
  return and(eq(issues.projectId, project.id), eq(issues.id, id));
}

function isActivityOf(project: Project, id: string): SQL | undefined {
  return and(eq(issueActivity.projectId, project.id), eq(issueActivity.issueId, id));
}

const isWellFormed = (id: string): boolean => /^[0-9a-z]+$/.test(id);

/** The most recently seen first, without those that are hidden. */
async function readIssues(scope: QueryScope, condition: SQL | undefined, limit: number): Promise<Issue[]> {
  const rows = await scope.db.orm
    .select()
    .from(issues)
    .where(and(eq(issues.projectId, scope.project.id), isNotNull(issues.lastSeen), condition))
    .orderBy(desc(issues.lastSeen), asc(issues.id))
    .limit(limit);
  const renames = await listRenames(
    scope,
    rows.map(({ operation }) => operation),
  );
  return rows.flatMap(({ projectId: _, uncheckedSince: __, news: ___, firstSeen, lastSeen, ...issue }) => {
    if (!firstSeen || !lastSeen) return [];
    const { operation } = issue;
    const countedAs = [renames.some(({ former }) => former === operation) ? onlyName(operation) : operation];
    const formerOperations = renames.flatMap(({ former, current }) => (current === operation ? former : []));
    return [{ ...issue, firstSeen, lastSeen, countedAs, formerOperations }];
  });
}

/** In the order of `ids`, leaving out those that the project does not have. */
export async function findIssues(scope: QueryScope, ids: string[]): Promise<Issue[]> {
  const found = await readIssues(scope, inArray(issues.id, ids.filter(isWellFormed)), ids.length);
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

export async function findIssue(scope: QueryScope, id: string): Promise<Issue | null> {
  return (await findIssues(scope, [id]))[0] ?? null;
}

/** What a link leads to: the issue, else the one last seen of those that took over all its spans. */
export async function followIssue(scope: QueryScope, id: string): Promise<Issue | null> {
  if (!isWellFormed(id)) return null;
  return (await findIssue(scope, id)) ?? (await readIssues(scope, arrayOverlaps(issues.formerIds, [id]), 1))[0] ?? null;
}

/** The issues that took over from this one, those that it took over from, and the others that did too. */
export async function listRelatives(scope: QueryScope, { id, formerIds, renamedAt }: Issue): Promise<Issue[]> {
  if (!renamedAt) return [];
  const isRelated = or(arrayOverlaps(issues.formerIds, [id, ...formerIds]), inArray(issues.id, formerIds));
  return await readIssues(scope, and(isRelated, ne(issues.id, id)), RELATIVES_SHOWN);
}

/** Newest first. */
export function listActivity({ db, project }: QueryScope, id: string): Promise<Activity[]> {
  return db.orm
    .select()
    .from(issueActivity)
    .where(isActivityOf(project, id))
    .orderBy(desc(issueActivity.id))
    .limit(ACTIVITY_SHOWN);
}

type Decide = (current: Triage, last: Activity | undefined, version: number) => Triage | null;

/** Changes an issue's triage under its lock, and records that. `decide` returns null to leave it as it is. */
export function changeTriage(
  { db, project, now }: QueryScope,
  id: string,
  { actor, undo = false }: { actor: string | null; undo?: boolean },
  decide: Decide,
): Promise<Triage | null> {
  return db.orm.transaction(async (orm) => {
    const [row] = await orm
      .select({ triage: issues.triage, version: issues.version })
      .from(issues)
      .where(isIssue(project, id))
      .for("update");
    const [last] = await orm
      .select()
      .from(issueActivity)
      .where(isActivityOf(project, id))
      .orderBy(desc(issueActivity.id))
      .limit(1);
    const triage = row && decide(row.triage, last, row.version);
    if (!triage) return null;
    // Spans may have come while this was being decided, or since the change that an undo brings back.
    const uncheckedSince = triage.state === "open" ? null : now;
    // Whoever handles an issue has seen it, so what was still to be told is no news.
    const news = (actor === null && triage.state === "open" && triage.rise?.reason) || null;
    await orm
      .update(issues)
      .set({ triage, uncheckedSince, news, version: row.version + 1 })
      .where(isIssue(project, id));
    await orm
      .insert(issueActivity)
      .values({ projectId: project.id, issueId: id, time: now, actor, undo, previous: row.triage, triage });
    return triage;
  });
}

/**
 * For a change that goes on to lock several issues. The job that syncs them locks several too, in an order of its own,
 * so the two take turns. The lock is held until the audited change ends.
 */
export async function lockIssues({ db }: QueryScope): Promise<void> {
  await db.orm.transaction((orm) => orm.execute(sql`select pg_advisory_xact_lock(${LOCKS.issues})`));
}

/** Changes an issue's details under its lock. */
export function changeDetails(
  { db, project }: QueryScope,
  id: string,
  decide: (current: IssueDetails) => IssueDetails,
): Promise<void> {
  const { owner, ticketUrl, note } = issues;
  return db.orm.transaction(async (orm) => {
    const [row] = await orm.select({ owner, ticketUrl, note }).from(issues).where(isIssue(project, id)).for("update");
    if (row) await orm.update(issues).set(decide(row)).where(isIssue(project, id));
  });
}

export async function listOwners({ db, project }: QueryScope): Promise<string[]> {
  const rows = await db.orm
    .selectDistinct({ owner: issues.owner })
    .from(issues)
    .where(eq(issues.projectId, project.id))
    .orderBy(asc(issues.owner))
    .limit(OWNERS_OFFERED);
  return rows.flatMap(({ owner }) => owner ?? []);
}

export interface IssueKey {
  projectId: number;
  id: string;
}

/** Handled issues that have new spans or whose time is up, those that have waited longest first. */
export function listDueIssues(db: Database, now: Date): Promise<IssueKey[]> {
  return db.orm
    .select({ projectId: issues.projectId, id: issues.id })
    .from(issues)
    .where(or(isNotNull(issues.uncheckedSince), sql`(${issues.triage} ->> 'until')::bigint <= ${+now}`))
    .orderBy(sql`${issues.uncheckedSince} nulls first`, asc(issues.id));
}

export async function setUnchecked(db: Database, { projectId, id }: IssueKey, since: Date | null): Promise<void> {
  await db.orm
    .update(issues)
    .set({ uncheckedSince: since })
    .where(and(eq(issues.projectId, projectId), eq(issues.id, id)));
}

/** Deletes the issues that have had neither a span nor a change for 13 months, unless their spans are still kept. */
export async function pruneIssues({ db, project, now }: QueryScope): Promise<void> {
  const before = new Date(Math.min(+now - HISTORY_DAYS * DAY_MS, +retentionStart(project, now)));
  const laterActivity = db.orm
    .select({ id: issueActivity.id })
    .from(issueActivity)
    .where(
      and(
        eq(issueActivity.projectId, project.id),
        eq(issueActivity.issueId, issues.id),
        sql`${issueActivity.time} >= ${before.toISOString()}`,
      ),
    );
  await db.orm
    .delete(issues)
    .where(
      and(
        eq(issues.projectId, project.id),
        or(lt(issues.lastSeen, before), sql`${issues.lastSeen} is null`),
        notExists(laterActivity),
      ),
    );
}
