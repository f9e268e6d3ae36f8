import { z } from "zod";
import { listIssues } from "@/db/issues/list";
import { listAffected } from "@/db/issues/users";
import { formatCount } from "@/lib/base/format";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import { EXPORT_FORMATS } from "@/lib/export/columns";
import { parseOffset } from "@/lib/issues/list-state";
import { MAX_SEARCH_LENGTH } from "@/lib/issues/search";
import { AFFECTED_KEYS, ISSUE_SORTS, ISSUE_STATES } from "@/lib/issues/types";
import { NO_VALUE, parseFilter } from "@/lib/model/filter";
import { limitParameter } from "../api/paging";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { invalidFields } from "../api/problem";
import { download, pagesOf } from "../export/write-rows";
import { affectedColumns, affectedJson, toAffectedJson } from "../issues/affected-json";
import { detailsBody, editDetails } from "../issues/details";
import { issueDetailJson, issueJson, readIssueDetail, requireIssue, toIssueJson } from "../issues/issue-json";
import { actOnIssue, type IssueAction, requireUndo } from "../issues/triage";
import { actOnIssues, changedIssuesJson, chosenIssues, undoOnIssues } from "../issues/triage-many";
import { type Operation, projectOperation } from "./operation";

const release = z
  .string()
  .trim()
  .min(1, "Give the release's name, as service.version has it.")
  .max(MAX_LABEL_LENGTH, `A release's name has at most ${MAX_LABEL_LENGTH} characters.`)
  .refine((name) => name !== NO_VALUE, `${NO_VALUE} is not a release.`);

const reopening = z.strictObject({ state: z.literal("open") });
const resolving = z
  .strictObject({
    state: z.literal("resolved"),
    release: release.nullish().describe("The first release that has the fix"),
    next_release: z.boolean().optional().describe("The fix is in whichever release comes next"),
  })
  .refine((body) => !(body.release && body.next_release), "Give either release or next_release, not both.");
const ignoring = z.strictObject({
  state: z.literal("ignored"),
  until: z.iso.datetime({ offset: true }).nullish().describe("Leave it out to ignore it until it escalates"),
});

const change = z.discriminatedUnion("state", [reopening, resolving, ignoring]);

const chosen = { issues: chosenIssues };
const changeOfMany = z.discriminatedUnion("state", [
  reopening.safeExtend(chosen),
  resolving.safeExtend(chosen),
  ignoring.safeExtend(chosen),
]);

const seenVersion = z.object({
  version: z.coerce
    .number("Give the issue's version.")
    .int("Give the issue's version.")
    .optional()
    .describe("The issue's `version` as it was seen. After any later change the answer is 409"),
});

const affectedKey = z.enum(AFFECTED_KEYS).default("user");

function actionOf(body: z.infer<typeof change>, now: Date): IssueAction {
  if (body.state === "open") return body;
  if (body.state === "resolved") {
    if (body.release) return { state: "resolved", fix: { kind: "release", release: body.release } };
    return { state: "resolved", fix: { kind: body.next_release ? "next_release" : "now" } };
  }
  const until = body.until ? new Date(body.until) : null;
  if (until && until <= now) throw invalidFields([{ field: "until", message: "must be in the future" }]);
  return { state: "ignored", until };
}

function subjectOf(issues: { id: string }[]): string {
  return `${formatCount(issues.length, "issue")}: ${issues.map(({ id }) => id).join(", ")}`;
}

export const issueOperations: Operation[] = [
  projectOperation(
    "GET /issues",
    {
      summary: "List issues, with their counts in a time range",
      role: "viewer",
      filters: true,
      query: z.object({
        state: z.enum(ISSUE_STATES).optional().describe("Every state unless given"),
        search: z
          .string()
          .max(MAX_SEARCH_LENGTH, `A search has at most ${MAX_SEARCH_LENGTH} characters.`)
          .optional()
          .describe("Words that its title, cause, service, environment, owner, ticket or note must hold"),
        sort: z.enum(ISSUE_SORTS).default("reached"),
        limit: limitParameter.unwrap().default(100),
        cursor: z.string().optional(),
      }),
      response: z.object({
        issues: z.array(issueJson),
        total: z.int(),
        next_cursor: z.string().nullable(),
        past_retention: pastRetentionJson,
      }),
    },
    async ({ scope, query: { cursor, ...options } }) => {
      const [filter, offset] = [parseFilter(scope.query), parseOffset(cursor)];
      const { issues, total } = await listIssues(scope, filter, { ...options, offset, trends: false });
      const next = offset + options.limit;
      return {
        issues: issues.map((issue) => toIssueJson(issue, filter, scope.now)),
        total,
        next_cursor: next < total ? String(next) : null,
        past_retention: await readPastRetention(scope),
      };
    },
  ),
  projectOperation(
    "PATCH /issues",
    {
      summary: "Resolve, ignore or reopen several issues. If one is refused, none is changed",
      role: "member",
      body: changeOfMany,
      response: changedIssuesJson,
    },
    ({ scope, body, audit }) => {
      audit({ subject: subjectOf(body.issues) });
      return actOnIssues(scope, body.issues, actionOf(body, scope.now));
    },
  ),
  projectOperation(
    "POST /issues/undo",
    {
      summary: "Undo the last change to several issues. If one is refused, none is changed",
      role: "member",
      body: z.strictObject(chosen),
      response: changedIssuesJson,
    },
    ({ scope, body, audit }) => {
      audit({ subject: subjectOf(body.issues) });
      return undoOnIssues(scope, body.issues);
    },
  ),
  projectOperation(
    "GET /issues/{id}",
    { summary: "Get an issue", role: "viewer", filters: true, response: issueDetailJson },
    ({ scope, params }) => readIssueDetail(scope, params.id, parseFilter(scope.query)),
  ),
  projectOperation(
    "GET /issues/{id}/affected",
    {
      summary: "List the users or sessions that an issue reached, worst hit first",
      role: "viewer",
      filters: true,
      query: z.object({ by: affectedKey, limit: limitParameter }),
      response: z.object({ affected: z.array(affectedJson), total: z.int() }),
    },
    async ({ scope, params, query: { by, limit } }) => {
      const issue = await requireIssue(scope, params.id);
      const { affected, total } = await listAffected(scope, parseFilter(scope.query), issue, by, limit);
      return { affected: affected.map(toAffectedJson), total };
    },
  ),
  projectOperation(
    "GET /issues/{id}/affected/export",
    {
      summary: "Download all the users or sessions that an issue reached",
      role: "viewer",
      filters: true,
      query: z.object({ by: affectedKey, format: z.enum(EXPORT_FORMATS).default("csv") }),
      produces: ["text/csv", "application/jsonl"],
      response: z.string().describe("CSV with a header, or one JSON object a line"),
    },
    async ({ scope, params, query: { by, format } }) => {
      const issue = await requireIssue(scope, params.id);
      const { affected } = await listAffected(scope, parseFilter(scope.query), issue, by);
      const name = `lastword-${scope.project.slug}-issue-${issue.id}-${by}s`;
      return download(pagesOf(affected.map(toAffectedJson)), affectedColumns(by), format, name);
    },
  ),
  projectOperation(
    "PATCH /issues/{id}",
    {
      summary: "Resolve, ignore or reopen an issue",
      role: "member",
      query: seenVersion,
      body: change,
      response: issueDetailJson,
    },
    async ({ scope, params, query, body }) => {
      const issue = await requireIssue(scope, params.id);
      await actOnIssue(scope, issue, actionOf(body, scope.now), scope.actor, query.version);
      return readIssueDetail(scope, params.id);
    },
  ),
  projectOperation(
    "PATCH /issues/{id}/details",
    { summary: "Set an issue's owner, ticket or note", role: "member", body: detailsBody, response: issueDetailJson },
    async ({ scope, params, body }) => {
      await editDetails(scope, (await requireIssue(scope, params.id)).id, body);
      return readIssueDetail(scope, params.id);
    },
  ),
  projectOperation(
    "POST /issues/{id}/undo",
    { summary: "Undo the last change to an issue", role: "member", query: seenVersion, response: issueDetailJson },
    async ({ scope, params, query }) => {
      await requireUndo(scope, await requireIssue(scope, params.id), scope.actor, query.version);
      return readIssueDetail(scope, params.id);
    },
  ),
];
