import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { Sparkline } from "@/components/charts/sparkline";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatCompact, formatPercent } from "@/lib/base/format";
import type { TimeWindow } from "@/lib/base/time";
import { outcomesLabel } from "@/lib/overview/outcomes";
import type { RateTile } from "@/lib/overview/tiles";
import { CountLink, type CountScope } from "./count-link";

interface TilesProps extends CountScope {
  /** The period before, unless retention has taken some of its traces. */
  listedBefore: TimeWindow | null;
}

const TRENDS = {
  higher: { icon: <ArrowUp />, words: "up from", className: "font-medium text-danger" },
  lower: { icon: <ArrowDown />, words: "down from", className: "font-medium text-success" },
  same: { icon: null, words: "was", className: "text-faint" },
};

function Change({ tile, listedBefore, ...place }: TilesProps & { tile: RateTile }): ReactNode {
  if (tile.trend === "too_few") return <span className="text-faint">No calls before</span>;
  const { icon, words, className } = TRENDS[tile.trend];
  const text = `${words} ${formatPercent(tile.before.bad / tile.before.total)}`;
  return (
    <span className={clsx("flex items-center gap-0.5 [&>svg]:size-3", className)}>
      {icon}
      {listedBefore ? (
        <CountLink {...place} only={{ outcome: tile.outcome, time: listedBefore }} calls={tile.before.bad}>
          {text}
        </CountLink>
      ) : (
        text
      )}
    </span>
  );
}

function Tile({ tile, ...props }: TilesProps & { tile: RateTile }): ReactNode {
  const { outcome, bad: count, total: calls, rates } = tile;
  const sole = outcome.length === 1 ? outcome[0] : undefined;
  const label = outcomesLabel(outcome);
  const matching = { project: props.project, filter: props.filter, only: { outcome }, calls: count };
  return (
    <li
      aria-label={label}
      className={clsx(
        "relative flex min-w-0 flex-col px-3 py-2.5 sm:px-4 sm:py-3.5",
        sole ? "bg-canvas" : "bg-surface",
      )}
    >
      <div className={clsx("flex items-center gap-1.5 whitespace-nowrap font-medium", sole && "text-muted")}>
        {sole && <OutcomeIcon outcome={sole} />}
        {label}
      </div>
      <CountLink
        {...matching}
        className={clsx("mt-1 self-start font-semibold text-2xl tracking-tight", count === 0 && "text-faint")}
      >
        {formatPercent(count / calls)}
      </CountLink>
      <div className="text-muted text-xs/6">
        <CountLink {...matching}>{formatCompact(count)}</CountLink> of{" "}
        <CountLink {...matching} only={{}} calls={calls}>
          {formatCompact(calls)}
        </CountLink>
      </div>
      <div className="text-xs/6">
        <Change tile={tile} {...props} />
      </div>
      <Sparkline
        values={rates}
        color={sole ? outcomeColor(sole) : "var(--color-muted)"}
        minTop={0.1}
        className="mt-1 h-7 max-sm:absolute! max-sm:top-9 max-sm:right-3 max-sm:h-5 max-sm:w-14"
      />
    </li>
  );
}

export function RateTiles({ tiles, ...props }: TilesProps & { tiles: RateTile[] }): ReactNode {
  return (
    <ul
      aria-label="Rates"
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-4 xl:grid-cols-8"
    >
      {tiles.map((tile) => (
        <Tile key={tile.outcome.join()} tile={tile} {...props} />
      ))}
    </ul>
  );
}
