import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Section } from "@/components/ui/page-layout";
import { countsByBucket, type Timeline } from "@/lib/charts/timeline";
import { OUTCOME_LABELS } from "@/lib/outcome/labels";
import type { Outcome } from "@/lib/outcome/names";
import { BAD_ENDINGS, outcomesLabel, RATED_OUTCOMES, withOutcome } from "@/lib/overview/outcomes";
import type { ReleaseStart } from "@/lib/overview/releases";
import { formatSpan } from "@/lib/traces/format";
import { href } from "@/lib/traces/links";
import { outcomeBits, worstOutcome } from "@/lib/traces/outcome-bits";
import type { OutcomeCounts } from "@/lib/traces/rates";
import type { Place } from "./count-link";

interface RatesOverTimeProps extends Place {
  /** The outcomes that the reader has picked, if any. */
  picked: Outcome[];
  counts: OutcomeCounts;
  timeline: Timeline;
  tallies: { outcomes: number; bucket: Date; count: number }[];
  releases: ReleaseStart[];
}

/** The chart's legend, which also picks the outcome that the rest of the page is about. */
function OutcomePicker({ project, filter, picked, counts }: RatesOverTimeProps): ReactNode {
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
          aria-current={(outcome ? picked.includes(outcome) : picked.length === 0) || undefined}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-muted text-xs transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {outcome && <span className="size-2 rounded-full" style={{ background: outcomeColor(outcome) }} />}
          {outcome ? OUTCOME_LABELS[outcome].label : "All bad endings"}
        </Link>
      ))}
    </nav>
  );
}

export function RatesOverTime(props: RatesOverTimeProps): ReactNode {
  const { project, filter, picked, timeline, tallies, releases } = props;
  const focus = picked.length > 0 ? picked : BAD_ENDINGS;
  const bits = outcomeBits(focus);
  const matching = withOutcome(tallies, focus);
  // Each call stands under its most serious outcome only, so that a bar's height is the rate of them all.
  const series = focus.map((outcome) => ({
    label: OUTCOME_LABELS[outcome].label,
    color: outcomeColor(outcome),
    counts: countsByBucket(
      timeline,
      matching.filter(({ outcomes }) => worstOutcome(outcomes & bits) === outcome),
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
        label={`${outcomesLabel(focus)}, as a share of calls over time`}
        timeline={timeline}
        calls={countsByBucket(timeline, tallies)}
        series={series}
        stacked
        markers={markers}
        link={{
          project,
          filter: { ...filter, outcome: focus },
          zoomPath: "/",
          zoomFilter: { ...filter, outcome: picked },
        }}
        className="h-56"
      />
    </Section>
  );
}
