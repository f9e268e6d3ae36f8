import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatNumber } from "@/lib/base/format";
import { issueHref } from "@/lib/issues/group";
import type { Recurrence } from "@/lib/issues/recurrence";
import { resolvedLabel } from "@/lib/issues/words";
import { filterWith } from "@/lib/model/filter";
import { formatProportion } from "@/lib/stats/proportion";
import type { IssueProps } from "./issue-parts";

const SHOWN = 3;

export function IssueRecurrence({ project, issue, bursts, fixes }: IssueProps & Recurrence): ReactNode {
  if (bursts.length + fixes.length === 0) return null;
  const more = Math.max(0, bursts.length - SHOWN) + Math.max(0, fixes.length - SHOWN);
  return (
    <section aria-label="It has happened before" className="flex gap-2 rounded-md border px-3 py-2">
      <History className="mt-[3px] text-muted" />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="font-semibold">It has happened before</p>
        <ul className="text-muted">
          {fixes.slice(0, SHOWN).map(({ fix, actor, resolvedAt, regressedAt }) => (
            <li key={+resolvedAt}>
              {resolvedLabel(fix)}
              {actor && ` by ${actor}`} at <Timestamp time={resolvedAt} show="minute" />, and back from{" "}
              <Timestamp time={regressedAt} show="minute" />.
            </li>
          ))}
          {bursts.slice(0, SHOWN).map(({ from, to, ...rate }) => {
            const time = { from: new Date(from), to: new Date(to) };
            return (
              <li key={from}>
                <Link href={issueHref(project, issue.id, filterWith({ time }))} className="link">
                  {issue.hasSteps ? formatCount(rate.bad, "span") : `${formatProportion(rate)} of calls`}
                </Link>{" "}
                between <Timestamp time={time.from} show="minute" /> and <Timestamp time={time.to} show="minute" />.
              </li>
            );
          })}
          {more > 0 && <li>And {formatNumber(more)} more.</li>}
        </ul>
      </div>
    </section>
  );
}
