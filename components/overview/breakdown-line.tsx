import clsx from "clsx";
import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { LongName } from "@/components/ui/long-name";
import { outcomeColor } from "@/components/ui/outcome-style";
import { DASH, formatCompact, formatEstimate, formatPercent } from "@/lib/base/format";
import { compareValueHref } from "@/lib/compare/links";
import { NO_VALUE } from "@/lib/model/filter";
import { filterLabel } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { attributeKeyOf, isOwnName, withValues } from "@/lib/model/own-dimensions";
import { manyUnreported } from "@/lib/model/rates";
import { isBlind, unknownShareOf } from "@/lib/model/unknown";
import type { Outcome } from "@/lib/outcome/names";
import type { BreakdownKey, BreakdownRow } from "@/lib/overview/breakdown";
import type { Focus } from "@/lib/overview/focus";
import { formatShare, shareOf } from "@/lib/stats/proportion";
import { CountLink, type CountScope } from "./count-link";

export interface BreakdownLine extends Omit<BreakdownRow, "parts" | "tallies"> {
  /** Each with its weight, most serious first. */
  parts: [Outcome, number][];
  /** The parts in words. */
  summary: string;
  spent?: string;
  /** No other row could be its baseline. */
  isAlone?: true;
}

export interface BreakdownScope extends CountScope {
  by: BreakdownKey;
  focus: Pick<Focus, "filter" | "picked" | "unknown">;
}

interface LineProps {
  line: BreakdownLine;
  /** The share that fills a bar. */
  top: number;
}

function PartsBar({ line, top }: LineProps): ReactNode {
  return (
    <div
      title={line.summary}
      className={clsx("h-1.5 rounded-full", manyUnreported(unknownShareOf(line), 1) ? "hatched" : "bg-ink/6")}
    >
      <div
        className={clsx("flex h-full overflow-hidden rounded-full", line.bad > 0 && "min-w-1")}
        style={{ width: `${((100 * shareOf(line)) / top).toFixed(2)}%` }}
      >
        {line.parts.map(([outcome, weight]) => (
          <div key={outcome} style={{ flex: weight, background: outcomeColor(outcome) }} />
        ))}
      </div>
    </div>
  );
}

export function BreakdownLineRow({ line, top, by, focus, ...place }: LineProps & BreakdownScope): ReactNode {
  const { values, bad: count, total: calls, unknown, spent } = line;
  const isDoubtful = manyUnreported(unknownShareOf(line), 1);
  const isEstimate = line.weighted !== undefined;
  const [value = NO_VALUE] = values[by] ?? [];
  const service = by === "release" ? values.service?.find((name) => name !== NO_VALUE) : undefined;
  const matching = { ...place, only: { ...values, ...focus.filter }, calls: count };
  const within = { ...place.filter, service: values.service ?? place.filter.service };
  const compare = !line.isAlone && compareValueHref(place.project, by, value, within);
  return (
    <tr>
      <td>
        <div className="flex items-center gap-1">
          <span className="grid auto-cols-[minmax(0,max-content)] grid-flow-col gap-2">
            <Link
              href={href("/", place.project, withValues(place.filter, { ...values, ...focus.picked }))}
              className={clsx(
                "min-w-0 -outline-offset-2 underline-offset-3 hover:underline",
                value === NO_VALUE && "text-faint",
              )}
            >
              <LongName
                name={value === NO_VALUE ? `No ${isOwnName(by) ? attributeKeyOf(by) : by}` : value}
                title={`Narrow the overview to ${value}`}
              />
            </Link>
            {service && <LongName name={service} className="text-faint" />}
          </span>
          {compare && (
            <Link
              href={compare}
              title={`Compare ${filterLabel(by).toLowerCase()} ${value}${service ? ` of ${service}` : ""}`}
              className="grid size-6 shrink-0 place-items-center rounded-sm text-faint hover:text-accent"
            >
              <GitCompareArrows />
            </Link>
          )}
        </div>
      </td>
      {spent && (
        <td className="numeric text-muted max-sm:hidden">
          <CountLink {...matching}>{spent}</CountLink>
        </td>
      )}
      {isDoubtful && count === 0 ? (
        <td colSpan={2} className="numeric pl-0! whitespace-nowrap text-muted">
          <CountLink {...place} only={{ ...values, ...focus.unknown }} calls={unknown}>
            {unknown < calls
              ? `${formatEstimate(formatPercent(unknownShareOf(line)), isEstimate)} not known`
              : "Not known"}
          </CountLink>
        </td>
      ) : (
        <>
          <td className="max-sm:px-0!">
            <PartsBar line={line} top={top} />
          </td>
          <td className={clsx("numeric pl-0! whitespace-nowrap", count > 0 ? "font-medium" : "text-faint")}>
            <CountLink {...matching}>
              {isDoubtful ? `${isEstimate ? "≳" : "≥"} ${formatPercent(shareOf(line))}` : formatShare(line)}
            </CountLink>
          </td>
        </>
      )}
      <td className="numeric pl-0! text-faint">
        {isBlind(line) ? DASH : <CountLink {...matching}>{formatCompact(count)}</CountLink>} of{" "}
        <CountLink {...place} only={values} calls={calls}>
          {formatCompact(calls)}
        </CountLink>
      </td>
    </tr>
  );
}
