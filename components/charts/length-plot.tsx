import type { ReactNode } from "react";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCompact, formatCount } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { isCut } from "@/lib/causes/fit/measures";
import type { CallRecord } from "@/lib/causes/fit/types";
import { axisTicks } from "@/lib/charts/geometry";
import { percent } from "./chart-marks";

const MOST_DOTS = 700;
/** With more different limits than this, each call has its own and no line is drawn. */
const MOST_LIMITS = 4;
const COMPLETE = "color-mix(in oklab, var(--color-faint) 55%, transparent)";

interface LengthPlotProps {
  /** Oldest first. */
  answers: CallRecord[];
  suggested?: number;
  /** The call to point out. */
  own?: CallRecord;
}

function Key({ children, mark }: { children: ReactNode; mark: ReactNode }): ReactNode {
  return (
    <span className="flex items-center gap-1.5">
      {mark}
      {children}
    </span>
  );
}

/** Each answer's length in the order written, against the limit that it had. */
export function LengthPlot({ answers, suggested, own }: LengthPlotProps): ReactNode {
  const measured = answers.filter(({ output }) => output !== null);
  const [first, last] = [measured[0], measured.at(-1)];
  if (!first || !last || first === last) return null;
  const ticks = axisTicks(Math.max(4, suggested ?? 0, ...measured.map(({ output }) => output ?? 0)) * 1.05, 4);
  const top = ticks.at(-1) ?? 1;
  const placed = measured.map((call, index) => ({
    call,
    x: (index + 0.5) / measured.length,
    y: (call.output ?? 0) / top,
  }));
  // Thinning must not hide a rare cut-off.
  const dots = (cut: boolean): string => {
    const kind = placed.filter(({ call }) => isCut(call) === cut);
    const step = Math.ceil(kind.length / MOST_DOTS);
    return kind
      .map(({ x, y }, index) => (index % step ? "" : `M${(100 * x).toFixed(1)} ${(100 - 100 * y).toFixed(1)}h0`))
      .join("");
  };
  const limits = [...groupBy(placed, ({ call }) => call.limit)];
  const pointed = placed.find(({ call }) => call.spanId === own?.spanId && call.traceId === own.traceId);
  const half = 0.5 / measured.length;
  const label = `Output tokens of ${formatCount(measured.length, "answer")}, oldest to newest`;

  return (
    <figure className="flex flex-col gap-4 text-2xs text-faint tabular-nums">
      <figcaption className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        <span className="mr-auto">{label}</span>
        <Key mark={<span className="size-2 rounded-full" style={{ background: COMPLETE }} />}>Complete</Key>
        <Key mark={<span className="size-2 rounded-full" style={{ background: outcomeColor("truncated") }} />}>
          Truncated
        </Key>
        {pointed && <Key mark={<span className="size-2.5 rounded-full border-2 border-ink" />}>This call</Key>}
      </figcaption>
      <div role="img" aria-label={`${label}, against their limit`} className="relative ml-10 h-52">
        {ticks.map((tick) => (
          <div key={tick} className="absolute inset-x-0 border-b" style={{ bottom: percent(tick / top) }}>
            <span className="absolute right-full -translate-y-1/2 pr-2">{formatCompact(tick)}</span>
          </div>
        ))}
        <svg
          aria-hidden="true"
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          strokeLinecap="round"
          className="absolute inset-0 size-full overflow-visible *:[vector-effect:non-scaling-stroke]"
        >
          <path d={dots(false)} strokeWidth={4} style={{ stroke: COMPLETE }} />
          <path d={dots(true)} strokeWidth={5} style={{ stroke: outcomeColor("truncated") }} />
        </svg>
        {limits.length <= MOST_LIMITS &&
          limits.map(([limit, group]) => {
            if (limit === null || limit > top) return null;
            const [from, to] = [(group[0]?.x ?? 0) - half, (group.at(-1)?.x ?? 1) + half];
            return (
              <div
                key={limit}
                className="absolute border-ink/45 border-b"
                style={{ left: percent(from), width: percent(to - from), bottom: percent(limit / top) }}
              >
                <span
                  className={`absolute bottom-1 whitespace-nowrap rounded-sm bg-canvas/85 px-1 font-medium text-ink ${to < 0.2 ? "left-0" : "right-0"}`}
                >
                  Limit {limit}
                </span>
              </div>
            );
          })}
        {suggested && (
          <div
            className="absolute inset-x-0 border-accent border-b border-dashed"
            style={{ bottom: percent(suggested / top) }}
          >
            <span className="absolute bottom-1 left-0 rounded-sm bg-canvas/85 px-1 font-medium text-accent">
              Suggested {suggested}
            </span>
          </div>
        )}
        {pointed && (
          <div
            className="absolute size-3 -translate-x-1/2 translate-y-1/2 rounded-full border-2 border-ink"
            style={{ left: percent(pointed.x), bottom: percent(pointed.y) }}
          />
        )}
      </div>
      <div className="-mt-2.5 ml-10 flex justify-between">
        <Timestamp time={first.start} show="minute" />
        <Timestamp time={last.start} show="minute" />
      </div>
    </figure>
  );
}
