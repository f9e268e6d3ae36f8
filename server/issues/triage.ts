import type { QueryScope } from "@/db/core/scope";
import { readPast, readPeriodsSince } from "@/db/issues/periods";
import { changeTriage } from "@/db/issues/store";
import { asJudged } from "@/lib/issues/group";
import { canUndo, ignore, OPEN, resolve } from "@/lib/issues/transitions";
import type { FixedIn, Issue, Triage } from "@/lib/issues/types";
import { progressOf, type SinceResolved } from "@/lib/issues/verdict";

export type IssueAction =
  { state: "open" } | { state: "resolved"; fix: FixedIn } | { state: "ignored"; until: Date | null };

async function triageAfter(scope: QueryScope, issue: Issue, action: IssueAction): Promise<Triage> {
  if (action.state === "open") return OPEN;
  const past = await readPast(scope, issue);
  return action.state === "resolved" ? resolve(action.fix, past, scope.now) : ignore(action.until, past, scope.now);
}

/** What a person chose, without the measurements that went with it. */
function choiceOf(triage: Triage): string {
  if (triage.state === "open") return triage.state;
  if (triage.state === "ignored") return `ignored ${triage.until}`;
  return `resolved ${triage.fix.kind} ${triage.fix.kind === "release" ? triage.fix.release : ""}`;
}

/** Repeating a request changes nothing, so that a second click cannot move the time of a fix. */
export async function actOnIssue(scope: QueryScope, issue: Issue, action: IssueAction, actor: string): Promise<void> {
  const triage = await triageAfter(scope, issue, action);
  await changeTriage(scope, issue.id, { actor }, (current) => (choiceOf(current) === choiceOf(triage) ? null : triage));
}

/** Returns whether there was anything to undo. */
export async function undoLastChange(scope: QueryScope, issue: Issue, actor: string): Promise<boolean> {
  const restored = await changeTriage(scope, issue.id, { actor, undo: true }, (_, last) =>
    canUndo(last) ? last.previous : null,
  );
  return restored !== null;
}

/** Null unless the issue is resolved. */
export async function readProgress(scope: QueryScope, issue: Issue): Promise<SinceResolved | null> {
  const { triage } = issue;
  if (triage.state !== "resolved") return null;
  return progressOf(triage, await readPeriodsSince(scope, asJudged(issue), triage.since));
}
