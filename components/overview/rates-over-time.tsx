import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Section } from "@/components/ui/page-layout";
import type { EndingValues } from "@/lib/alerts/measurement";
import { formatSpan } from "@/lib/base/format";
import { countsByBucket, type Timeline } from "@/lib/charts/timeline";
import { href } from "@/lib/model/links";
import type { OutcomeCounts } from "@/lib/model/rates";
import { RATED_OUTCOMES } from "@/lib/model/rates";
import { OUTCOMES_BY_SEVERITY } from "@/lib/outcome/bits";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { Focus } from "@/lib/overview/focus";
import { BAD_ENDINGS } from "@/lib/overview/outcomes";
import type { ReleaseStart } from "@/lib/overview/releases";
import type { CountScope } from "./count-link";

interface RatesOverTimeProps extends CountScope {
  focus: Focus;
  counts: OutcomeCounts;
  timeline: Timeline;
  tallies: (EndingValues & { bucket: Date; count: number })[];
  releases: ReleaseStart[];
}

/** The chart's legend, which also picks the outcome that the rest of the page is about. */
function OutcomePicker({ project, filter, focus, counts }: RatesOverTimeProps): ReactNode {
  const picked = focus.picked.outcome;
  const isAll = Object.values(focus.picked).flat().length === 0;
  const offered = [...new Set([...BAD_ENDINGS, ...RATED_OUTCOMES, ...picked])].filter(
    (outcome) => counts[outcome] > 0 || picked.includes(outcome),
  );
  return (
    <nav aria-label="Outcome" className="flex flex-wrap gap-0.5">
      {[undefined, ...offered].map((outcome) => (
        <Link
          key={outcome ?? "all"}
          href={href("/", project, { ...filter, outcome: outcome ? [outcome] : [] })}
          scroll={false}
          aria-current={(outcome ? picked.includes(outcome) : isAll) || undefined}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-muted text-xs transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {outcome && <span className="size-2 rounded-full" style={{ background: outcomeColor(outcome) }} />}
          {outcome ? OUTCOME_INFO[outcome].label : "All bad endings"}
        </Link>
      ))}
    </nav>
  );
}

export function RatesOverTime(props: RatesOverTimeProps): ReactNode {
  const { project, filter, focus, timeline, tallies, releases } = props;
  const matching = tallies.filter(focus.matches);
  const drawn = new Set([...focus.filter.outcome, ...matching.map(focus.outcomeOf)]);
  // Each call stands under its most serious outcome only, so that a bar's height is the rate of them all.
  const series = OUTCOMES_BY_SEVERITY.filter((outcome) => drawn.has(outcome)).map((outcome) => ({
    label: OUTCOME_INFO[outcome].label,
    color: outcomeColor(outcome),
    counts: countsByBucket(
      timeline,
      matching.filter((tally) => focus.outcomeOf(tally) === outcome),
    ),
  }));
  const markers = releases.map(({ service, release, time }) => ({
    time,
    label: release,
    detail: `Release ${release}${service ? ` of ${service}` : ""}`,
  }));
  const note = `Each ${formatSpan(timeline.bucketMs)}${markers.length > 0 ? " · Dashed lines are releases" : ""}`;
  return (
    <Section title="Rates over time" actions={<span className="text-faint text-xs/5.5">{note}</span>}>
      <OutcomePicker {...props} />
      <RateChart
        label={`${focus.label}, as a share of calls over time`}
        timeline={timeline}
        calls={countsByBucket(timeline, tallies)}
        series={series}
        stacked
        markers={markers}
        link={{
          project,
          filter: { ...filter, ...focus.filter },
          zoomPath: "/",
          zoomFilter: { ...filter, ...focus.picked },
        }}
        className="h-56"
      />
    </Section>
  );
}
