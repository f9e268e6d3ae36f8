import { formatCount, formatNumber } from "@/lib/base/format";
import { firstStep } from "@/lib/causes";
import type { Issue, IssueEvent, Open, UserCount } from "@/lib/issues/types";
import { issueTitle, placeLabel, riseLabel, usersLabel, valueOrNull } from "@/lib/issues/words";
import { href } from "@/lib/model/links";
import type { AlertMessage, IssueNews, Site } from "./message";
import { formatUtc, oneLine } from "./wording";

const NAMED_IN_TEXT = 5;
export const LISTED_IN_DATA = 50;

/** An issue, with the runs that it has reached in the last day and their users. */
export type ToldIssue = Issue & UserCount & { reached: number };

const HEADINGS: Record<IssueEvent, { one: string; many: string }> = {
  new: { one: "New issue", many: "new issues have reached users" },
  regressed: { one: "Regressed", many: "issues have regressed" },
  escalated: { one: "Escalated", many: "ignored issues have escalated" },
};

function riseOf({ triage }: Issue): Open["rise"] {
  return triage.state === "open" ? triage.rise : undefined;
}

function whatHappened(issue: ToldIssue, now: string): string {
  const rise = riseOf(issue);
  if (rise) return `From ${formatUtc(new Date(rise.from).toISOString(), now)} its rate ${riseLabel(rise)}`;
  const users = usersLabel(issue);
  const whose = users ? `, for ${users} ${users === "1" ? "user" : "users"}` : "";
  return `${formatCount(issue.reached, "run")} ended badly over it${whose}`;
}

function linesOf(issues: ToldIssue[], total: number, project: string, now: string): (string | null | false)[] {
  const [only] = issues;
  if (only && total === 1) {
    return [
      whatHappened(only, now),
      `First step: ${firstStep(only.cause)}`,
      only.owner && `Owner: ${only.owner}`,
      `Project ${project}, ${placeLabel(only)}`,
    ];
  }
  const named = issues.slice(0, NAMED_IN_TEXT);
  return [
    ...named.map((issue) => `${issueTitle(issue)} (${placeLabel(issue)}). ${whatHappened(issue, now)}`),
    total > named.length && `And ${formatNumber(total - named.length)} more`,
    `Project ${project}`,
  ];
}

function factsOf(issue: ToldIssue, { publicUrl, project }: Site): IssueNews["issues"][number] {
  const { id, cause, users, owner } = issue;
  const rise = riseOf(issue);
  return {
    ...{ id, title: issueTitle(issue), cause },
    service: valueOrNull(issue.service),
    environment: valueOrNull(issue.environment),
    operation: valueOrNull(issue.operation),
    ...{ first_seen: issue.firstSeen.toISOString(), reached_user: issue.reached, users },
    rise: rise
      ? {
          from: new Date(rise.from).toISOString(),
          count: rise.sample.bad,
          total: rise.sample.total,
          baseline: rise.baseline,
        }
      : null,
    ...{ owner, ticket_url: issue.ticketUrl, link: publicUrl + href(`/issues/${id}`, project) },
  };
}

/** One message for all the issues that one thing has happened to. `issues` are the worst of `total`, in order. */
export function issueMessage(
  event: IssueEvent,
  issues: ToldIssue[],
  total: number,
  site: Site,
  now: Date,
): AlertMessage {
  const timestamp = now.toISOString();
  const facts = issues.map((issue) => factsOf(issue, site));
  const only = total === 1 ? facts[0] : undefined;
  const title = oneLine(
    only ? `${HEADINGS[event].one}: ${only.title}` : `${formatNumber(total)} ${HEADINGS[event].many}`,
  );
  const lines = linesOf(issues, total, site.project, timestamp).flatMap((line) =>
    line ? oneLine(line).replace(/\.?$/, ".") : [],
  );
  const link =
    only?.link ?? site.publicUrl + href("/issues", site.project, {}, { sort: event === "new" ? "first_seen" : null });
  return {
    type: `issue.${event}`,
    ...{ timestamp, title, lines },
    links: [{ label: only ? "Issue" : "Issues", url: link }],
    data: null,
    news: { project: site.project, summary: `${title}. ${lines[0]}`, link, total, issues: facts },
  };
}
