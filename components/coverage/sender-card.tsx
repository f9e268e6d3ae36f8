import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatEstimate, formatNumber, formatPercent } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { reportedShare, type ServiceSender } from "@/lib/coverage/report";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import { senderProfile } from "@/lib/spans/coverage";
import type { CoverageProps } from "./coverage-summary";
import { ChipTable } from "./visibility";

const MOST_NAMED = 12;

function SourceRow({
  project,
  filter,
  source,
}: {
  project: string;
  filter: TraceFilter;
  source: ServiceSender;
}): ReactNode {
  const { calls, notReported, last } = source;
  const service = source.service ?? NO_VALUE;
  const own = { ...filter, service: [service], sender: [source.sender] };
  const share = reportedShare(source) ?? 0;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2 tabular-nums md:grid-cols-[15rem_minmax(0,1fr)_9rem_7rem_6.5rem]">
      <span title={service} className="truncate font-medium">
        {service}
      </span>
      <span className="flex items-center gap-3 max-md:col-span-2 max-md:row-start-2">
        <span className="flex h-1.5 flex-1 overflow-hidden rounded-full bg-ink/10">
          <span className="bg-accent" style={{ width: `${100 * share}%` }} />
        </span>
        <span className="w-28 text-right">{`${formatEstimate(formatPercent(share), !!source.weighted)} reported`}</span>
      </span>
      <span className="text-faint max-md:col-start-2 max-md:row-start-3 text-right">
        {notReported > 0 && (
          <Link href={tracesHref(project, { ...own, outcome: UNKNOWN_OUTCOMES })} className="link">
            {`${formatNumber(notReported)} not reported`}
          </Link>
        )}
      </span>
      <span className="max-md:col-start-1 max-md:row-start-3 md:text-right">
        <Link href={tracesHref(project, own)} className="link">
          {formatCount(calls, "call")}
        </Link>
      </span>
      <span className="text-right text-faint max-md:col-start-2 max-md:row-start-1">
        <span className="sr-only">Last call </span>
        {last && <Timestamp time={last.time} show="age" />}
      </span>
    </li>
  );
}

/** A card for each sender in use: its services, and the outcomes that it can reveal. */
export function SenderCards({ project, filter, report }: CoverageProps): ReactNode {
  const cards = [...groupBy(report.sources, ({ sender }) => sender)].map(([sender, sources]) => {
    const profile = senderProfile(sender);
    return (
      <article key={sender} aria-label={profile.name} className="overflow-hidden rounded-lg border">
        <header className="flex flex-wrap items-baseline justify-between gap-x-4 border-b bg-surface px-4 py-2.5">
          <h3 className="font-semibold text-base">{profile.name}</h3>
          <span className="text-faint">{formatCount(sources.length, "service")}</span>
        </header>
        <ul className="py-1.5">
          {sources.map((source) => (
            <SourceRow key={source.service} project={project} filter={filter} source={source} />
          ))}
        </ul>
        <div className="md:border-t">
          <ChipTable profile={profile} />
        </div>
      </article>
    );
  });
  return (
    <div className="flex flex-col gap-4">
      {cards}
      {report.sourcesLeftOut > 0 && (
        <Notice>{`${formatNumber(report.sourcesLeftOut)} more pairs of a service and a sender are counted above, but not listed.`}</Notice>
      )}
    </div>
  );
}

export function ServicesWithoutCalls({ project, filter, report }: CoverageProps): ReactNode {
  const services = report.servicesWithoutCalls.map((service) => service ?? NO_VALUE);
  if (services.length === 0) return null;
  return (
    <Notice>
      <strong className="font-medium">Traces, but no model call, from</strong>{" "}
      {services.slice(0, MOST_NAMED).map((service, index) => (
        <span key={service}>
          {index > 0 && ", "}
          <Link href={tracesHref(project, { ...filter, service: [service], show: "all" })} className="link">
            {service}
          </Link>
        </span>
      ))}
      {services.length > MOST_NAMED && ` and ${formatNumber(services.length - MOST_NAMED)} more`}. If a service calls a
      model, load its instrumentation before the provider's client.
    </Notice>
  );
}
