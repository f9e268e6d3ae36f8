import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCount, formatNumber, formatPercent } from "@/lib/base/format";
import { issueFilter, issueRate } from "@/lib/issues/group";
import { spansLabel, usersLabel } from "@/lib/issues/words";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import type { IssueProps } from "./issue-parts";

function Figure({ label, note, children }: { label: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col bg-canvas px-4 py-3">
      <dt className="text-muted">{label}</dt>
      <dd className="font-semibold text-xl tabular-nums tracking-tight">{children}</dd>
      <dd className="text-faint text-xs/6 tabular-nums">{note}</dd>
    </div>
  );
}

export function IssueFigures({ project, issue, filter, traces }: IssueProps & { traces: number }): ReactNode {
  const own = issueFilter(issue, filter);
  const linked = (count: number, target: TraceFilter, text: string): ReactNode =>
    count === 0 ? (
      text
    ) : (
      <Link
        href={tracesHref(project, target)}
        className="underline decoration-line-strong decoration-1 underline-offset-4 hover:text-accent"
      >
        {text}
      </Link>
    );
  const { calls, steps, totalCalls, final, repaired } = issue;
  const [rate, users, judged] = [issueRate(issue), usersLabel(issue), final + repaired > 0];
  const noRate = totalCalls === 0 && steps === 0 ? "No calls in range" : "Rates count calls only";
  const usersNote = issue.atLeast ? "Too many to count all" : "In range";
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-3 lg:grid-cols-6">
      <Figure label="In range" note={`in ${formatCount(traces, "trace")}`}>
        {linked(calls + steps, own, spansLabel(issue))}
      </Figure>
      <Figure
        label="Rate"
        note={
          rate === null ? noRate : <>of {linked(totalCalls, denominatorOf(own), formatCount(totalCalls, "call"))}</>
        }
      >
        {formatPercent(rate)}
      </Figure>
      <Figure
        label="Reached the user"
        note={
          judged
            ? linked(repaired, { ...own, impact: ["repaired"] }, `${formatNumber(repaired)} repaired by a retry`)
            : steps > 0 && "Judged for calls only"
        }
      >
        {judged ? linked(final, { ...own, impact: ["final"] }, formatNumber(final)) : DASH}
      </Figure>
      <Figure label="Users" note={users ? usersNote : calls + steps > 0 && "No user.id was sent"}>
        {users ?? DASH}
      </Figure>
      <Figure label="First seen" note={<Timestamp time={issue.firstSeen} show="minute" />}>
        <Timestamp time={issue.firstSeen} show="age" />
      </Figure>
      <Figure label="Last seen" note={<Timestamp time={issue.lastSeen} show="minute" />}>
        <Timestamp time={issue.lastSeen} show="age" />
      </Figure>
    </dl>
  );
}
