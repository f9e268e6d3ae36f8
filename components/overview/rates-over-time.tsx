import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { endingColor } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Section } from "@/components/ui/page-layout";
import type { EndingValues } from "@/lib/alerts/measurement";
import { formatSpan } from "@/lib/base/format";
import { countsByBucket, type Timeline, weightsByBucket } from "@/lib/charts/timeline";
import { compareValueHref } from "@/lib/compare/links";
import { denominatorOf, NO_VALUE } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { countOutcomes, RATED_OUTCOMES } from "@/lib/model/rates";
import { countEndings } from "@/lib/model/runs";
import { COUNT_UNITS, type CountUnit } from "@/lib/model/units";
import { isMostlyUnknown } from "@/lib/model/unknown";
import { OUTCOMES_BY_SEVERITY } from "@/lib/outcome/bits";
import { ENDING_INFO, RUN_ENDINGS } from "@/lib/outcome/endings";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { EndingFilter, Focus } from "@/lib/overview/focus";
import { BAD_OUTCOMES } from "@/lib/overview/outcomes";
import type { ReleaseStart } from "@/lib/overview/releases";
import type { Counted } from "@/lib/stats/weights";
import type { CountScope } from "./count-link";

interface RatesOverTimeProps extends CountScope {
  focus: Focus;
  /** There are both calls and runs to look at. */
  hasBoth: boolean;
  timeline: Timeline;
  tallies: (EndingValues & Counted & { bucket: Date })[];
  releases: ReleaseStart[];
}

interface Choice {
  label: string;
  picks: Partial<EndingFilter>;
  color?: string;
  isCurrent?: boolean;
}

function callChoices({ focus: { picked }, tallies }: RatesOverTimeProps): Choice[] {
  const counts = countOutcomes(tallies);
  const offered = [...new Set([...BAD_OUTCOMES, ...RATED_OUTCOMES, ...picked.outcome])]
    .map((outcome) => ({ outcome, isCurrent: picked.outcome.includes(outcome) }))
    .filter(({ outcome, isCurrent }) => counts[outcome] > 0 || isCurrent);
  return [
    { label: "All bad outcomes", picks: {}, isCurrent: Object.values(picked).flat().length === 0 },
    ...offered.map(({ outcome, isCurrent }) => ({
      label: OUTCOME_INFO[outcome].label,
      picks: { outcome: [outcome] },
      color: outcomeColor(outcome),
      isCurrent,
    })),
  ];
}

function runChoices({ focus: { filter }, tallies }: RatesOverTimeProps): Choice[] {
  const { endings } = countEndings(tallies);
  const offered = RUN_ENDINGS.filter((ending) => endings[ending] > 0 || filter.ending.includes(ending));
  return [
    { label: "All bad runs", picks: { ending: ["bad"] }, isCurrent: filter.ending.includes("bad") },
    ...offered.map((ending) => ({
      label: ENDING_INFO[ending].label,
      picks: { ending: [ending] },
      color: endingColor(ending),
      isCurrent: filter.ending.includes(ending),
    })),
  ];
}

const UNIT_CHOICES: Record<CountUnit, Choice> = {
  call: { label: "Calls", picks: {} },
  run: { label: "Runs", picks: { ending: ["bad"] } },
};

/** Picks what the chart and the rest of the page are about. */
function Picker({ label, choices, project, filter }: CountScope & { label: string; choices: Choice[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-0.5">
      {choices.map(({ label: name, picks, color, isCurrent }) => (
        <Link
          key={name}
          href={href("/", project, { ...denominatorOf(filter), ...picks })}
          scroll={false}
          aria-current={isCurrent || undefined}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-muted text-xs transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {color && <span className="size-2 rounded-full" style={{ background: color }} />}
          {name}
        </Link>
      ))}
    </nav>
  );
}

export function RatesOverTime(props: RatesOverTimeProps): ReactNode {
  const { project, filter, focus, hasBoth, timeline, tallies, releases } = props;
  const { unit } = focus;
  const matching = tallies.filter(focus.matches);
  const drawn = new Set([...(unit === "call" ? focus.filter.outcome : []), ...matching.map(focus.outcomeOf)]);
  // Each call stands under its most serious outcome only, so that a bar's height is the rate of them all.
  const series = OUTCOMES_BY_SEVERITY.filter((outcome) => drawn.has(outcome)).map((outcome) => {
    const own = matching.filter((tally) => focus.outcomeOf(tally) === outcome);
    const [counts, weighted] = [countsByBucket(timeline, own), weightsByBucket(timeline, own)];
    return { label: focus.labelOf(outcome), color: outcomeColor(outcome), counts, weighted };
  });
  const markers = releases.map(({ service, release, time }) => {
    const name = `${release}${service ? ` of ${service}` : ""}`;
    const compare = compareValueHref(project, "release", release, { ...filter, service: [service ?? NO_VALUE] });
    const link = compare ? { href: compare, title: `Compare release ${name}` } : undefined;
    return { time, label: release, detail: `Release ${name}`, link };
  });
  const hidden = tallies.filter(focus.mayMatch);
  const [calls, unknown] = [countsByBucket(timeline, tallies), countsByBucket(timeline, hidden)];
  const [weightedCalls, weightedUnknown] = [weightsByBucket(timeline, tallies), weightsByBucket(timeline, hidden)];
  const note = [
    `Each ${formatSpan(timeline.bucketMs)}`,
    markers.length > 0 && "Dashed lines are releases",
    (weightedUnknown ?? unknown).some((count, index) => isMostlyUnknown(count, (weightedCalls ?? calls)[index] ?? 0)) &&
      "Hatched is mostly not known",
  ]
    .filter(Boolean)
    .join(" · ");
  const units = COUNT_UNITS.map((one) => ({ ...UNIT_CHOICES[one], isCurrent: one === unit }));
  return (
    <Section title="Rates over time" actions={<span className="text-faint text-xs/5.5">{note}</span>}>
      <div className="flex items-start justify-between gap-x-6 gap-y-2 max-sm:flex-col-reverse sm:*:last:shrink-0 sm:*:only:shrink">
        <Picker
          {...{ project, filter }}
          label="Outcome"
          choices={unit === "run" ? runChoices(props) : callChoices(props)}
        />
        {hasBoth && <Picker {...{ project, filter }} label="Count" choices={units} />}
      </div>
      <RateChart
        label={`${focus.label}, as a share of ${unit}s over time`}
        unit={unit}
        timeline={timeline}
        calls={calls}
        unknown={unknown}
        weightedCalls={weightedCalls}
        weightedUnknown={weightedUnknown}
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
