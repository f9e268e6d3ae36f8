import { z } from "zod";
import { listIssues } from "@/db/issues/list";
import { parseOffset } from "@/lib/issues/list-state";
import { ISSUE_SORTS, ISSUE_STATES } from "@/lib/issues/types";
import { parseFilter } from "@/lib/model/filter";
import { limitParameter } from "@/server/api/paging";
import { pastRetentionJson, readPastRetention } from "@/server/api/past-retention";
import { apiRoute } from "@/server/api/route";
import { issueJson, toIssueJson } from "@/server/issues/issue-json";

export const GET = apiRoute(
  {
    summary: "List issues, with their counts in a time range",
    role: "viewer",
    filters: true,
    query: z.object({
      state: z.enum(ISSUE_STATES).optional().describe("Every state unless given"),
      sort: z.enum(ISSUE_SORTS).default("count"),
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
);
