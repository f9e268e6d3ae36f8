import clsx from "clsx";
import type { ReactNode } from "react";
import { percent } from "@/components/charts/chart-marks";
import { CountLink } from "@/components/overview/count-link";
import { LongName } from "@/components/ui/long-name";
import { DASH, formatExactPercent, formatNumber } from "@/lib/base/format";
import { axisTicks } from "@/lib/charts/geometry";
import { doubtOf, formatInterval } from "@/lib/compare/figures";
import type { Comparison, RunRate, Side } from "@/lib/compare/types";
import { formatShare, shareOf } from "@/lib/stats/proportion";

export const SIDES = ["candidate", "baseline"] as const;
type SideName = (typeof SIDES)[number];

export interface ComparisonProps {
  project: string;
  comparison: Comparison;
}

export interface RateRow extends Record<SideName, RunRate> {
  key: string;
  label: ReactNode;
  /** It counts bad runs, of which unknown endings may hide more. */
  isBad?: boolean;
  /** It would dwarf the other rows. */
  isUnplotted?: boolean;
}

const TONES = { candidate: "text-accent", baseline: "text-faint" };
const DOTS = { candidate: "bg-current", baseline: "border-[1.5px] border-current bg-canvas" };

/** A side's name, beside the dot that stands for it in the plots. */
export function SideLabel({ name, side: { value } }: { name: SideName; side: Side }): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-1.5 align-bottom">
      <span className={clsx("size-2 shrink-0 rounded-full", TONES[name], DOTS[name])} />
      <LongName name={value ?? "No baseline"} title={`The ${name}: ${value ?? "none"}`} className="text-ink" />
    </span>
  );
}

function doubtIn({ isBad }: RateRow, { unknown }: Side): ReturnType<typeof doubtOf> {
  return isBad ? doubtOf(shareOf(unknown)) : null;
}

function RateCell({ project, comparison, row, name }: ComparisonProps & { row: RateRow; name: SideName }): ReactNode {
  const [rate, doubt] = [row[name], doubtIn(row, comparison[name])];
  if (rate.total === 0) return <td className="numeric text-faint">{row.isBad ? "No runs" : DASH}</td>;
  if (doubt === "blind") return <td className="numeric text-muted">Not known</td>;
  const place = { project, filter: rate.filter };
  return (
    <td className="numeric">
      <div className="grid items-baseline justify-end gap-x-3 max-lg:py-1.5 lg:grid-cols-[3.75rem_7rem_minmax(5.5rem,auto)]">
        <span className={rate.bad > 0 ? "font-medium" : "text-faint"}>
          {doubt && "≥ "}
          {formatShare(rate)}
        </span>
        <span className="text-faint text-xs lg:text-left">{formatInterval(rate.interval)}</span>
        <span className="text-muted text-xs">
          <CountLink {...place} calls={rate.bad}>
            {formatNumber(rate.bad)}
          </CountLink>{" "}
          of{" "}
          <CountLink {...place} only={{ ending: ["any"] }} calls={rate.total}>
            {formatNumber(rate.total)}
          </CountLink>
        </span>
      </div>
    </td>
  );
}

function IntervalBar({ rate, name, top }: { rate: RunRate; name: SideName; top: number }): ReactNode {
  const { low, high } = rate.interval;
  return (
    <div className={clsx("absolute inset-x-0 h-2", TONES[name], name === "candidate" ? "top-2" : "bottom-2")}>
      <div
        className="absolute top-[3px] h-0.5 rounded-full bg-current opacity-55"
        style={{ left: percent(low / top), width: percent((high - low) / top) }}
      />
      <div
        className={clsx("absolute size-2 -translate-x-1/2 rounded-full", DOTS[name])}
        style={{ left: percent(shareOf(rate) / top) }}
      />
    </div>
  );
}

interface RateTableProps extends ComparisonProps {
  label: string;
  /** What a row is. */
  heading: string;
  rows: RateRow[];
}

/** Both sides' rates with their intervals, in figures and on one scale. */
export function RateTable({ label, heading, rows, ...props }: RateTableProps): ReactNode {
  const { comparison } = props;
  const plotted = (row: RateRow): SideName[] =>
    SIDES.filter((name) => !row.isUnplotted && row[name].total > 0 && doubtIn(row, comparison[name]) !== "blind");
  const highest = Math.max(0.01, ...rows.flatMap((row) => plotted(row).map((name) => row[name].interval.high)));
  const top = axisTicks(highest, 4).at(-1) ?? 1;
  return (
    <table aria-label={label} className="data-table table-fixed [&_tr>*:first-child]:pl-0 max-sm:[&_tr>*]:pr-0">
      <thead>
        <tr>
          <th className="sm:w-52 xl:w-72">{heading}</th>
          {SIDES.map((name) => (
            <th key={name} className="numeric w-29 sm:w-36 lg:w-78 lg:pl-7 lg:text-left">
              <SideLabel name={name} side={comparison[name]} />
            </th>
          ))}
          <td aria-hidden className="h-8 pr-1 pl-6 text-2xs text-faint max-sm:hidden">
            <div className="flex justify-between">
              <span>0%</span>
              <span>{formatExactPercent(top)}</span>
            </div>
          </td>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.key}>
            <td className="truncate">{row.label}</td>
            {SIDES.map((name) => (
              <RateCell key={name} {...props} row={row} name={name} />
            ))}
            <td aria-hidden className="pr-1 pl-6 max-sm:hidden">
              <div className="relative h-8.5 border-x">
                {plotted(row).map((name) => (
                  <IntervalBar key={name} rate={row[name]} name={name} top={top} />
                ))}
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
