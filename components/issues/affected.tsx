import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page-layout";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatMoney, formatNumber } from "@/lib/base/format";
import { issueReachedFilter } from "@/lib/issues/group";
import type { Affected, AffectedKey } from "@/lib/issues/types";
import { href, tracesHref } from "@/lib/model/links";
import type { IssueProps } from "./issue-parts";

interface AffectedList {
  by: AffectedKey;
  affected: Affected[];
  total: number;
}

const WORDS = {
  user: { heading: "User", label: "Affected users", attribute: "user.id" },
  session: { heading: "Session", label: "Affected sessions", attribute: "session.id" },
};

function AffectedTable({ project, issue, filter, by, affected, total }: IssueProps & AffectedList): ReactNode {
  const { heading, label, attribute } = WORDS[by];
  if (total === 0) {
    return <p className="text-muted">{`None of these runs names its ${by}. Send ${attribute} to see them here.`}</p>;
  }
  const reached = issueReachedFilter(issue, filter);
  const pageOf = (id: string): string =>
    by === "session"
      ? href("/sessions", project, { session: [id] })
      : tracesHref(project, { user: [id], time: filter.time });
  return (
    <div className="min-w-0">
      <table aria-label={label} className="data-table table-fixed [&_tr>*:first-child]:pl-0 [&_tr>*:last-child]:pr-0">
        <thead>
          <tr>
            <th>{heading}</th>
            <th className="numeric w-22 max-sm:w-18">Bad runs</th>
            <th className="numeric w-22 max-sm:hidden">Spent</th>
            <th className="numeric w-26">Last</th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {affected.map(({ id, runs, cost, unpricedTokens, lastSeen }) => (
            <tr key={id}>
              <td className="wrap-anywhere whitespace-normal py-1.5">
                <Link href={pageOf(id)} title={id} className="hover:text-accent hover:underline">
                  {id}
                </Link>
              </td>
              <td className="numeric">
                <Link
                  href={tracesHref(project, { ...reached, [by]: [id] })}
                  aria-label={`${formatCount(runs, "bad run")} of ${id}`}
                  className="link inline-block min-w-6"
                >
                  {formatNumber(runs)}
                </Link>
              </td>
              <td className="numeric text-muted max-sm:hidden">
                {formatMoney(cost)}
                {cost !== null && unpricedTokens > 0 && "+"}
              </td>
              <td className="numeric text-muted">
                <Timestamp time={lastSeen} show="age" />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="mt-2 flex items-center justify-between gap-3 text-muted tabular-nums">
        {`${total > affected.length ? `${affected.length} of ` : ""}${formatCount(total, by)}`}
        <a
          download
          href={href(`/api/v1/issues/${issue.id}/affected/export`, project, filter, { by })}
          className={buttonClass({ size: "sm" })}
        >
          <Download />
          {`Export ${by}s`}
        </a>
      </div>
    </div>
  );
}

export function AffectedSection({ lists, ...props }: IssueProps & { lists: AffectedList[] }): ReactNode {
  return (
    <Section title="Who it reached" description="Those with the most runs that ended badly over this come first.">
      <div className="grid gap-x-12 gap-y-6 lg:grid-cols-2">
        {lists.map((list) => (
          <AffectedTable key={list.by} {...props} {...list} />
        ))}
      </div>
    </Section>
  );
}
