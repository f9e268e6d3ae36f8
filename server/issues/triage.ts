import type { QueryScope } from "@/db/core/scope";
import { readPast, readPeriodsSince } from "@/db/issues/periods";
import { changeTriage } from "@/db/issues/store";
import { asJudged } from "@/lib/issues/group";
import { canUndo, ignore, OPEN, resolve } from "@/lib/issues/transitions";
import type { Activity, FixedIn, Issue, Triage } from "@/lib/issues/types";
import { progressOf, type SinceResolved } from "@/lib/issues/verdict";
import { ApiProblem } from "../api/problem";

export type IssueAction =
  { state: "open" } | { state: "resolved"; fix: FixedIn } | { state: "ignored"; until: Date | null };

export async function triageAfter(scope: QueryScope, issue: Issue, action: IssueAction): Promise<Triage> {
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

function changedSince(current: Triage, last: Activity | undefined): ApiProblem {
  return new ApiProblem(409, `${last?.actor ?? "Lastword"} has changed it since. It is now ${current.state}.`);
}

/**
 * Repeating a request changes nothing, so that a second click cannot move the time of a fix. With `seen`, the version
 * that the actor was looking at, it is refused after any later change. Returns whether it changed.
 */
export async function setTriage(
  scope: QueryScope,
  issue: Issue,
  triage: Triage,
  actor: string,
  seen?: number,
): Promise<boolean> {
  const changed = await changeTriage(scope, issue.id, { actor }, (current, last, version) => {
    if (seen !== undefined && seen !== version) throw changedSince(current, last);
    return choiceOf(current) === choiceOf(triage) ? null : triage;
  });
  return changed !== null;
}

export async function actOnIssue(
  scope: QueryScope,
  issue: Issue,
  action: IssueAction,
  actor: string,
  seen?: number,
): Promise<void> {
  await setTriage(scope, issue, await triageAfter(scope, issue, action), actor, seen);
}

/** Takes back the change that made the version `seen`, or else the actor's own. Returns whether there was one to undo. */
export async function undoLastChange(scope: QueryScope, issue: Issue, actor: string, seen?: number): Promise<boolean> {
  const restored = await changeTriage(scope, issue.id, { actor, undo: true }, (current, last, version) => {
    if (seen !== undefined && seen !== version) throw changedSince(current, last);
    if (!canUndo(last)) return null;
    if (seen === undefined && last.actor !== actor)
      throw new ApiProblem(409, `The last change was made by ${last.actor}. To undo it, give the issue's version.`);
    return last.previous;
  });
  return restored !== null;
}

/** The same, refused where there is none. */
export async function requireUndo(scope: QueryScope, issue: Issue, actor: string, seen?: number): Promise<void> {
  if (await undoLastChange(scope, issue, actor, seen)) return;
  throw new ApiProblem(409, "There is nothing to undo: only a person's change can be, once, while it is the last.");
}

/** Null unless the issue is resolved. */
export async function readProgress(scope: QueryScope, issue: Issue): Promise<SinceResolved | null> {
  const { triage } = issue;
  if (triage.state !== "resolved") return null;
  return progressOf(triage, await readPeriodsSince(scope, asJudged(issue), triage.since));
}
