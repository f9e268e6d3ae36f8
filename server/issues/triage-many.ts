import { z } from "zod";
import { findIssues, lockIssues } from "@/db/issues/store";
import { ISSUE_STATES, type Issue } from "@/lib/issues/types";
import { issueTitle, placeLabel } from "@/lib/issues/words";
import type { RequestScope } from "../access/request-scope";
import { ApiProblem, invalidFields } from "../api/problem";
import { requireIssue } from "./issue-json";
import { type IssueAction, requireUndo, setTriage, triageAfter } from "./triage";

const MOST_AT_ONCE = 100;

export const chosenIssues = z
  .array(
    z.strictObject({
      id: z.string(),
      version: z.int().optional().describe("As it was seen. After any later change the answer is 409"),
    }),
  )
  .min(1, "Give at least one issue.")
  .max(MOST_AT_ONCE, `Give at most ${MOST_AT_ONCE} issues at once.`);

export const changedIssuesJson = z.object({
  issues: z.array(
    z.object({
      id: z.string(),
      state: z.enum(ISSUE_STATES),
      version: z.int(),
      changed: z.boolean().describe("False where it was already as asked, so there is nothing to undo"),
    }),
  ),
});

type Chosen = z.infer<typeof chosenIssues>;
type Reply = z.infer<typeof changedIssuesJson>;
/** Changes one issue, and says whether it did. */
type Write = () => Promise<boolean>;

function naming(issue: Issue): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof ApiProblem)) throw error;
    const name = `${issueTitle(issue)} (${placeLabel(issue)})`;
    throw new ApiProblem(error.status, `No issue was changed. ${name}: ${error.message}`);
  };
}

/** All or none, since an operation is one transaction. The slow reading is done before anything is locked. */
async function changeAll(
  scope: RequestScope,
  chosen: Chosen,
  prepare: (issue: Issue, seen?: number) => Promise<Write>,
): Promise<Reply> {
  const writes = new Map<string, Write>();
  for (const { id, version } of chosen) {
    const issue = await requireIssue(scope, id);
    if (writes.has(issue.id)) throw invalidFields([{ field: "issues", message: `names the issue ${issue.id} twice` }]);
    const write = await prepare(issue, version);
    writes.set(issue.id, () => write().catch(naming(issue)));
  }
  await lockIssues(scope);
  const changed = new Set<string>();
  for (const [id, write] of writes) if (await write()) changed.add(id);
  const issues = await findIssues(scope, [...writes.keys()]);
  return {
    issues: issues.map(({ id, triage, version }) => ({ id, state: triage.state, version, changed: changed.has(id) })),
  };
}

export function actOnIssues(scope: RequestScope, chosen: Chosen, action: IssueAction): Promise<Reply> {
  return changeAll(scope, chosen, async (issue, seen) => {
    const triage = await triageAfter(scope, issue, action);
    return () => setTriage(scope, issue, triage, scope.actor, seen);
  });
}

export function undoOnIssues(scope: RequestScope, chosen: Chosen): Promise<Reply> {
  return changeAll(scope, chosen, async (issue, seen) => async () => {
    await requireUndo(scope, issue, scope.actor, seen);
    return true;
  });
}
