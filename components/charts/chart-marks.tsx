import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { formatExactPercent } from "@/lib/base/format";
import { positionOf, type Timeline } from "@/lib/charts/timeline";
import { timeTicks } from "@/lib/model/time-labels";

// What is drawn around a chart's lines. Each part places itself within the plot, by shares of its size.

export interface ChartMarker {
  time: Date;
  /** A word or two, such as a release's name. */
  label: string;
  /** Said in full when its bucket is pointed at. */
  detail?: string;
  link?: { href: string; title: string };
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

interface Scale {
  /** The value at the top edge. */
  top: number;
  /** For values that are not rates. */
  format?: (value: number) => string;
}

export function RateGrid({ ticks, top, format = formatExactPercent }: Scale & { ticks: number[] }): ReactNode {
  return ticks.map((tick) => (
    <div
      key={tick}
      className={clsx("absolute inset-x-0 border-b", tick === 0 && "border-line-strong")}
      style={{ bottom: percent(tick / top) }}
    >
      <span className="absolute right-full -translate-y-1/2 whitespace-nowrap pr-2">{format(tick)}</span>
    </div>
  ));
}

export function TimeAxis({ timeline, zone }: { timeline: Timeline; zone: string }): ReactNode {
  const { start, bucketMs, length } = timeline;
  const ticks = timeTicks({ from: start, to: new Date(+start + bucketMs * length) }, zone, 8);
  return (
    <div className="absolute inset-x-0 top-full">
      {ticks
        .filter(({ position }) => position > 0.02 && position < 0.97)
        .map(({ position, label }) => (
          <span
            key={position}
            className="absolute top-1.5 -translate-x-1/2 whitespace-nowrap @max-lg:even:hidden"
            style={{ left: percent(position) }}
          >
            {label}
          </span>
        ))}
    </div>
  );
}

/**
 * A label gets the room between its marker and the one before, so that no two overlap at any width. Markers with links
 * belong beside a chart's image, since nothing inside an image can be reached by a screen reader.
 */
export function Markers({ timeline, markers }: { timeline: Timeline; markers: ChartMarker[] }): ReactNode {
  const placed = markers
    .map((marker) => ({ ...marker, position: positionOf(timeline, marker.time) }))
    .filter(({ position }) => position >= 0 && position <= 1)
    .sort((a, b) => a.position - b.position);
  return placed.map(({ label, detail, link, position }, index) => {
    const before = placed[index - 1]?.position ?? -0.05;
    return (
      <div
        key={`${position} ${label} ${detail}`}
        className="@container pointer-events-none absolute -top-5 bottom-0 border-faint/50 border-r border-dashed"
        style={{ left: percent(before), width: percent(position - before) }}
      >
        <div className="truncate px-1 text-right font-medium text-2xs text-muted @max-[1.75rem]:hidden">
          {link ? (
            <Link
              {...link}
              aria-label={link.title}
              className="pointer-events-auto underline decoration-dotted underline-offset-3 -outline-offset-2 hover:text-accent"
            >
              {label}
            </Link>
          ) : (
            label
          )}
        </div>
      </div>
    );
  });
}

export function Threshold({ value, top, format = formatExactPercent }: Scale & { value: number }): ReactNode {
  return (
    <div className="absolute inset-x-0 border-danger border-b border-dashed" style={{ bottom: percent(value / top) }}>
      <span className="absolute bottom-0.5 left-1 rounded-sm bg-canvas/80 px-1 font-medium text-danger">
        Threshold {format(value)}
      </span>
    </div>
  );
}

/** Shades the time from the onset on. */
export function Onset({ timeline, time }: { timeline: Timeline; time: Date }): ReactNode {
  const position = positionOf(timeline, time);
  if (position < 0 || position > 1) return null;
  return (
    <div className="absolute inset-y-0 right-0 border-ink/45 border-l bg-ink/4" style={{ left: percent(position) }} />
  );
}
