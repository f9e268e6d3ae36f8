import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { issueDetailJson, readIssueDetail, requireIssue } from "@/server/issues/issue-json";
import { undoLastChange } from "@/server/issues/triage";

export const POST = apiRoute(
  { summary: "Undo the last change to an issue", role: "member", response: issueDetailJson },
  async ({ scope, params }) => {
    if (!(await undoLastChange(scope, await requireIssue(scope, params.id), scope.actor))) {
      throw new ApiProblem(409, "There is nothing to undo: only a person's change can be, once, while it is the last.");
    }
    return readIssueDetail(scope, params.id);
  },
);
