import { z } from "zod";
import { describeIssue } from "@/db/issues/list";
import { readRecurrence } from "@/db/issues/recurrence";
import { followIssue, listActivity } from "@/db/issues/store";
import { isNew, issueFilter, issueRate, issueReachedFilter } from "@/lib/issues/group";
import { ISSUE_STATES, type Issue, type IssueRow, REOPEN_REASONS, type Triage } from "@/lib/issues/types";
import { progressSentence, VERDICTS } from "@/lib/issues/verdict";
import { issueTitle, valueOrNull } from "@/lib/issues/words";
import { filterParams, filterWith, type TraceFilter } from "@/lib/model/filter";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import type { RequestScope } from "../access/request-scope";
import { ApiProblem } from "../api/problem";
import { readProgress } from "./triage";

const text = z.string().nullable();
const time = z.iso.datetime();

const triageJson = z.object({
  state: z.enum(ISSUE_STATES),
  reopened: z.enum(REOPEN_REASONS).nullable().describe("Why Lastword opened it again"),
  release: text.describe("The release that it was resolved in"),
  next_release: z.boolean().describe("It was resolved in whichever release comes next"),
  until: time.nullable().describe("When it stops being ignored. Null on an ignored issue is until it escalates"),
});

export const issueJson = z
  .object({
    id: z.string(),
    ...triageJson.shape,
    version: z.int().describe("Rises with each change of state"),
    owner: text,
    ticket_url: text,
    note: text,
    is_new: z.boolean().describe("Open, and first seen in the last 24 hours"),
    title: z.string(),
    cause: z.enum(CAUSE_KEYS),
    service: text,
    environment: text,
    operation: text,
    former_ids: z.array(z.string()).describe("The issues that it took over from when its operation was renamed"),
    first_seen: time,
    last_seen: time,
    calls: z.int().describe("Its calls in the range"),
    steps: z.int().describe("Its failed tools, embeddings and guardrails in the range"),
    total_calls: z.int().describe("All calls of its service, environment and operation in the range"),
    runs: z.int().describe("Finished runs in the range that have its mark, or whose ending has its cause"),
    total_runs: z.int().describe("All finished runs of its service, environment and operation in the range"),
    rate: z
      .number()
      .nullable()
      .describe(
        "calls over total_calls; runs over total_runs for step_limit, tool_loop and invalid_output. Null without traffic, or when it has only steps",
      ),
    estimated: z
      .boolean()
      .describe("Spans were sampled, so `rate` and `cost` are weighted. Counts are of what arrived"),
    impact: z
      .object({ final: z.int(), repaired: z.int() })
      .describe("Its calls that were not retried, and those that a retry repaired"),
    reached_user: z.int().describe("The runs that ended badly over it"),
    reached_filter: text.describe("The query string that gives those runs"),
    cost: z.number().nullable().describe("Of those runs, in US dollars. Null when none has a price"),
    unpriced_tokens: z.int().describe("Their tokens that `cost` leaves out"),
    users: z.int().describe("The distinct users of those runs"),
    users_at_least: z.boolean().describe("There were too many runs to read them all"),
    filter: z.string().describe("The query string that gives its traces"),
  })
  .meta({ id: "Issue" });

export const issueDetailJson = issueJson
  .extend({
    progress: z
      .object({
        since: time,
        count: z.int(),
        total: z.int(),
        unreported: z.int().describe("Of `total`, those that do not say how they ended"),
        other_trouble: z.int().describe("Of `total`, those with another cause"),
        left_out: z.int().describe("Spans of releases without the fix"),
        verdict: z.enum(VERDICTS),
        sentence: z.string(),
      })
      .nullable()
      .describe("How a resolved issue has gone"),
    earlier_bursts: z
      .array(z.object({ from: time, to: time, count: z.int(), total: z.int() }))
      .describe("When its rate was raised before, in the last 90 days, newest first"),
    failed_fixes: z
      .array(z.object({ resolved_at: time, regressed_at: time, actor: text, release: text }))
      .describe("The fixes after which it regressed, newest first"),
    activity: z
      .array(triageJson.extend({ time, actor: text.describe("Null for Lastword itself"), undo: z.boolean() }))
      .describe("The last 100 changes, newest first"),
  })
  .meta({ id: "IssueDetail" });

function toTriageJson(triage: Triage): z.infer<typeof triageJson> {
  const fix = triage.state === "resolved" ? triage.fix : null;
  return {
    state: triage.state,
    reopened: (triage.state === "open" && triage.rise?.reason) || null,
    release: fix?.kind === "release" ? fix.release : null,
    next_release: fix?.kind === "next_release",
    until: triage.state === "ignored" && triage.until !== null ? new Date(triage.until).toISOString() : null,
  };
}

export function toIssueJson(issue: IssueRow, filter: TraceFilter, now: Date): z.infer<typeof issueJson> {
  const { calls, steps, totalCalls } = issue;
  const reached = issueReachedFilter(issue, filter);
  return {
    id: issue.id,
    ...toTriageJson(issue.triage),
    version: issue.version,
    owner: issue.owner,
    ticket_url: issue.ticketUrl,
    note: issue.note,
    is_new: isNew(issue, now),
    title: issueTitle(issue),
    cause: issue.cause,
    service: valueOrNull(issue.service),
    environment: valueOrNull(issue.environment),
    operation: valueOrNull(issue.operation),
    former_ids: issue.formerIds,
    first_seen: issue.firstSeen.toISOString(),
    last_seen: issue.lastSeen.toISOString(),
    calls,
    steps,
    total_calls: totalCalls,
    runs: issue.runs,
    total_runs: issue.totalRuns,
    rate: issueRate(issue),
    estimated: Boolean(issue.share.weighted || issue.spend.estimated),
    impact: { final: issue.final, repaired: issue.repaired },
    reached_user: issue.reached,
    reached_filter: reached && filterParams(reached).toString(),
    cost: issue.spend.usd,
    unpriced_tokens: issue.spend.unpricedTokens,
    users: issue.users,
    users_at_least: issue.atLeast,
    filter: filterParams(issueFilter(issue, filter)).toString(),
  };
}

export async function requireIssue(scope: RequestScope, id = ""): Promise<Issue> {
  const issue = await followIssue(scope, id);
  if (!issue) throw new ApiProblem(404, `There is no issue "${id}" in this project.`);
  return issue;
}

export async function readIssueDetail(
  scope: RequestScope,
  id?: string,
  filter = filterWith(),
): Promise<z.infer<typeof issueDetailJson>> {
  const issue = await requireIssue(scope, id);
  const [row, progress, activity] = await Promise.all([
    describeIssue(scope, filter, issue),
    readProgress(scope, issue),
    listActivity(scope, issue.id),
  ]);
  const { bursts, fixes } = await readRecurrence(scope, filter, issue, activity);
  return {
    ...toIssueJson(row, filter, scope.now),
    progress: progress && {
      since: progress.since.toISOString(),
      count: progress.bad,
      total: progress.total,
      ...progress.doubts,
      left_out: progress.leftOut,
      verdict: progress.verdict,
      sentence: progressSentence(progress, issue.hasSteps),
    },
    earlier_bursts: bursts.map(({ from, to, bad, total }) => ({
      from: new Date(from).toISOString(),
      to: new Date(to).toISOString(),
      count: bad,
      total,
    })),
    failed_fixes: fixes.map(({ resolvedAt, regressedAt, actor, fix }) => ({
      resolved_at: resolvedAt.toISOString(),
      regressed_at: regressedAt.toISOString(),
      actor,
      release: fix.kind === "release" ? fix.release : null,
    })),
    activity: activity.map(({ time, actor, undo, triage }) => ({
      time: time.toISOString(),
      actor,
      undo,
      ...toTriageJson(triage),
    })),
  };
}
