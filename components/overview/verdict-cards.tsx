import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { CompareLink, RiseRates } from "@/components/changes/change-story";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { fixFilter, incidentHref } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { describeIncidentRate } from "@/lib/alerts/wording";
import { formatCount, formatNumber, shortenHashes } from "@/lib/base/format";
import { CAUSE_GUIDES } from "@/lib/causes";
import { causeKeysOf, fixHref } from "@/lib/changes/faults";
import { causesPhrase, onsetWord, UNEXPLAINED } from "@/lib/changes/sentences";
import type { Change } from "@/lib/changes/types";
import { issueFilter, issueHref } from "@/lib/issues/group";
import type { IssueRow } from "@/lib/issues/types";
import { issueTitle, placeLabel, spansLabel } from "@/lib/issues/words";
import { causeHref, href, tracesHref } from "@/lib/model/links";
import type { CountUnit } from "@/lib/model/units";
import { formatShare, type Proportion } from "@/lib/stats/proportion";
import type { CountScope } from "./count-link";

export const CARD = "flex min-w-[88%] flex-1 snap-start flex-col gap-1 rounded-lg border bg-surface p-4 md:min-w-0";
const ASIDE = "font-medium text-accent hover:underline";

interface CardProps {
  title: ReactNode;
  /** Stays whole when the title is too long. */
  when?: ReactNode;
  why: string | null;
  figures?: ReactNode;
  action: { label: string; href: string; isUrgent?: boolean };
  aside?: ReactNode;
}

/** What is wrong and since when, why, how much, and what to do. */
function Card({ title, when, why, figures, action, aside }: CardProps): ReactNode {
  return (
    <li className={CARD}>
      <h3 className="flex shrink-0 gap-x-1 whitespace-nowrap font-semibold text-base">
        <span className="truncate">{title}</span> <span>{when}</span>
      </h3>
      <div className="wrap-anywhere line-clamp-6 shrink-0 md:line-clamp-4">
        <p>{why && shortenHashes(why)}</p>
        <p className="text-muted">{figures}</p>
      </div>
      <div className="mt-auto flex items-center gap-4 whitespace-nowrap">
        <ButtonLink href={action.href} variant={action.isUrgent ? "primary" : "secondary"}>
          {action.label}
          <ArrowRight />
        </ButtonLink>
        <span className="min-w-0 *:max-w-full">{aside}</span>
      </div>
    </li>
  );
}

export function RiseCard({ project, change }: { project: string; change: Change }): ReactNode {
  const [cause] = causeKeysOf(change);
  const action = cause
    ? { label: "How to fix", href: fixHref(project, change, cause) }
    : { label: "See the traces", href: tracesHref(project, change.during.filter) };
  const usual = cause && change.causes.length > 0 ? CAUSE_GUIDES[cause].summary : UNEXPLAINED;
  return (
    <Card
      title={causesPhrase(change) || change.label}
      when={
        <>
          {change.end ? "from" : onsetWord(change)} <Timestamp time={change.onset} show="minute" />
        </>
      }
      why={change.findings[0]?.claim ?? usual}
      figures={<RiseRates project={project} change={change} />}
      action={{ ...action, isUrgent: !change.end }}
      aside={<CompareLink project={project} change={change} />}
    />
  );
}

export function IncidentCard({ project, incident }: { project: string; incident: Incident }): ReactNode {
  const { id, title, cause, started_at, explanation, figures } = incident;
  const page = { label: "See the incident", href: incidentHref(project, id) };
  const fix = cause && { label: "How to fix", href: causeHref(project, cause, fixFilter(incident)) };
  return (
    <Card
      title={title}
      when={
        <>
          since <Timestamp time={new Date(started_at)} show="minute" />
        </>
      }
      why={explanation?.findings[0]?.sentence ?? (cause && CAUSE_GUIDES[cause].summary)}
      figures={figures && `${describeIncidentRate(incident, figures.total)}.`}
      action={{ ...(fix || page), isUrgent: true }}
      aside={
        fix && (
          <Link href={page.href} className={ASIDE}>
            {page.label}
          </Link>
        )
      }
    />
  );
}

export function IssueCard({ project, filter, issue }: CountScope & { issue: IssueRow }): ReactNode {
  return (
    <Card
      title={issueTitle(issue)}
      why={CAUSE_GUIDES[issue.cause].summary}
      figures={
        <>
          The largest open issue: {spansLabel(issue)} in {placeLabel(issue)}. First seen{" "}
          <Timestamp time={issue.firstSeen} show="age" />, last <Timestamp time={issue.lastSeen} show="age" />.
        </>
      }
      action={{ label: "How to fix", href: causeHref(project, issue.cause, issueFilter(issue, filter)) }}
      aside={
        <Link href={issueHref(project, issue.id, filter)} className={ASIDE}>
          See the issue
        </Link>
      }
    />
  );
}

export function UnknownCard({
  project,
  filter,
  unit,
  share,
}: CountScope & { unit: CountUnit; share: Proportion }): ReactNode {
  const some = share.weighted
    ? `${formatShare(share)} of ${unit}s`
    : `${formatNumber(share.bad)} of ${formatCount(share.total, unit)}`;
  return (
    <Card
      title={`${some} cannot be judged`}
      why="Their spans do not say how they ended, so any of them may have ended badly."
      action={{ label: "Close the gap", href: href("/coverage", project, filter) }}
    />
  );
}

/** Where there is nothing to fix. */
export function NextStepCard({ project, filter, isWatched }: CountScope & { isWatched: boolean }): ReactNode {
  return isWatched ? (
    <Card
      title="Alert rules are watching"
      why="Before the next release takes all the traffic, compare its runs with those of the last."
      action={{ label: "Compare releases", href: href("/compare", project, filter) }}
    />
  ) : (
    <Card
      title="Hear of the next rise"
      why="An alert rule opens an incident when a rate rises, and tells your team what changed."
      action={{ label: "Set up alerts", href: href("/alerts", project) }}
    />
  );
}
