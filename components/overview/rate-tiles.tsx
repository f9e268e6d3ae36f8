import clsx from "clsx";
import type { ReactNode } from "react";
import { Sparkline } from "@/components/charts/sparkline";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { outcomeColor } from "@/components/ui/outcome-style";
import { DASH, formatCompact } from "@/lib/base/format";
import { isBlind } from "@/lib/model/unknown";
import { BAD_OUTCOMES, outcomesLabel } from "@/lib/overview/outcomes";
import type { RateTile } from "@/lib/overview/tiles";
import { formatShare } from "@/lib/stats/proportion";
import { CountLink } from "./count-link";
import { Trend, type TrendScope } from "./trend";

function Tile({ tile, ...props }: TrendScope & { tile: RateTile }): ReactNode {
  const { outcome, bad: count, total: calls, rates } = tile;
  const sole = outcome === BAD_OUTCOMES ? undefined : outcome[0];
  const blind = isBlind(tile);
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
      {blind ? (
        <div className="mt-1 font-semibold text-faint text-lg/8 tracking-tight">Not known</div>
      ) : (
        <CountLink
          {...matching}
          className={clsx("mt-1 self-start font-semibold text-2xl tracking-tight", count === 0 && "text-faint")}
        >
          {formatShare(tile)}
        </CountLink>
      )}
      <div className="text-muted text-xs/6">
        {blind ? DASH : <CountLink {...matching}>{formatCompact(count)}</CountLink>} of{" "}
        <CountLink {...matching} only={{}} calls={calls}>
          {formatCompact(calls)}
        </CountLink>
      </div>
      <div className="text-xs/6">
        <Trend {...props} trend={tile.trend} before={tile.before} only={{ outcome }} />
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

export function RateTiles({ tiles, ...props }: TrendScope & { tiles: RateTile[] }): ReactNode {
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
