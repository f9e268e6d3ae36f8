import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCompact, formatCount, formatNumber } from "@/lib/base/format";
import {
  countsRuns,
  isRatedByRuns,
  issueFilter,
  issueRate,
  issueReachedFilter,
  issueRunsFilter,
} from "@/lib/issues/group";
import { spansLabel, usersLabel } from "@/lib/issues/words";
import { IMPACT_LABELS } from "@/lib/model/dimensions";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { formatSpend } from "@/lib/prices/cost";
import { formatShare } from "@/lib/stats/proportion";
import type { IssueProps } from "./issue-parts";

function Figure({ label, note, children }: { label: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col bg-canvas px-4 py-3">
      <dt className="text-muted">{label}</dt>
      <dd className="font-semibold text-xl tabular-nums tracking-tight">{children}</dd>
      <dd className="py-1 text-faint text-xs tabular-nums">{note}</dd>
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
  const { calls, steps, runs, reached, final, repaired, spend } = issue;
  const [rate, users, spans] = [issueRate(issue), usersLabel(issue), linked(calls + steps, own, spansLabel(issue))];
  const total = isRatedByRuns(issue.cause)
    ? linked(issue.totalRuns, { ...denominatorOf(own), ending: ["any"] }, formatCount(issue.totalRuns, "run"))
    : linked(issue.totalCalls, denominatorOf(own), formatCount(issue.totalCalls, "call"));
  const stepsNote = isRatedByRuns(issue.cause) ? "No finished run ends here" : "Rates count calls only";
  const usersNote = issue.atLeast ? "Too many to count all" : "Of those runs";
  const priceNote =
    spend.unpricedTokens > 0 ? `Without ${formatCompact(spend.unpricedTokens)} unpriced tokens` : "At list prices";
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-4">
      {countsRuns(issue) ? (
        <Figure label="In range" note={<>seen on {spans}</>}>
          {linked(runs, issueRunsFilter(issue, filter), formatCount(runs, "run"))}
        </Figure>
      ) : (
        <Figure label="In range" note={`in ${formatCount(traces, "trace")}`}>
          {spans}
        </Figure>
      )}
      <Figure
        label="Rate"
        note={
          rate === null ? (
            calls + steps > 0 ? (
              stepsNote
            ) : (
              "No traffic in range"
            )
          ) : issue.share.weighted ? (
            <>from a sample of {total}</>
          ) : (
            <>of {total}</>
          )
        }
      >
        {rate === null ? DASH : formatShare(issue.share)}
      </Figure>
      <Figure label="First seen" note={<Timestamp time={issue.firstSeen} show="minute" />}>
        <Timestamp time={issue.firstSeen} show="age" />
      </Figure>
      <Figure label="Last seen" note={<Timestamp time={issue.lastSeen} show="minute" />}>
        <Timestamp time={issue.lastSeen} show="age" />
      </Figure>
      <Figure label="Reached the user" note={reached > 0 ? "Ended badly over this" : "None ended badly over this"}>
        {linked(reached, issueReachedFilter(issue, filter) ?? own, formatCount(reached, "run"))}
      </Figure>
      <Figure label="Users affected" note={users ? usersNote : reached > 0 && "No user.id was sent"}>
        {users ?? (reached > 0 ? DASH : 0)}
      </Figure>
      <Figure
        label="Spent on bad runs"
        note={
          reached > 0 &&
          (spend.tokens === 0 ? "No tokens were recorded" : spend.usd === null ? "No price is known" : priceNote)
        }
      >
        {spend.tokens > 0 ? formatSpend(spend) : DASH}
      </Figure>
      <Figure
        label={IMPACT_LABELS.repaired}
        note={
          final + repaired > 0
            ? linked(final, { ...own, impact: ["final"] }, `${formatNumber(final)} not retried`)
            : steps > 0 && "Judged for calls only"
        }
      >
        {final + repaired > 0
          ? linked(repaired, { ...own, impact: ["repaired"] }, formatCount(repaired, "call"))
          : DASH}
      </Figure>
    </dl>
  );
}
