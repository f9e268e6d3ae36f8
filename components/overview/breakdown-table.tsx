import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { DASH, formatCompact, formatEstimate, formatNumber, formatPercent } from "@/lib/base/format";
import { NO_VALUE } from "@/lib/model/filter";
import { filterLabel } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import { isBlind, unknownShareOf } from "@/lib/model/unknown";
import { OUTCOMES_BY_SEVERITY } from "@/lib/outcome/bits";
import type { BreakdownKey, BreakdownRow } from "@/lib/overview/breakdown";
import type { Focus } from "@/lib/overview/focus";
import { formatSpend, type Spend } from "@/lib/prices/cost";
import { formatShare, shareOf } from "@/lib/stats/proportion";
import { weightOf } from "@/lib/stats/weights";
import { CountLink, type CountScope } from "./count-link";

const SHOWN_AT_FIRST = 6;
const MOST_ROWS = 30;

interface BreakdownTableProps<Row> extends CountScope {
  by: BreakdownKey;
  rows: BreakdownRow<Row>[];
  focus: Focus;
  /** Adds a column of US dollars. */
  cost?: (row: BreakdownRow<Row>) => Spend | null;
}

function PartsBar({ row, top, focus }: { row: BreakdownRow; top: number; focus: Focus }): ReactNode {
  const parts = OUTCOMES_BY_SEVERITY.flatMap((outcome) => {
    const part = row.parts.get(outcome);
    return part ? [{ outcome, ...part }] : [];
  });
  const words = parts.map(({ outcome, count }) => `${focus.labelOf(outcome)} ${formatNumber(count)}`);
  if (row.unknown > 0) words.push(`Not known ${formatNumber(row.unknown)}`);
  return (
    <div
      title={words.join(", ")}
      className={clsx("h-1.5 rounded-full", manyUnreported(unknownShareOf(row), 1) ? "hatched" : "bg-ink/6")}
    >
      <div
        className={clsx("flex h-full overflow-hidden rounded-full", row.bad > 0 && "min-w-1")}
        style={{ width: `${(100 * shareOf(row)) / top}%` }}
      >
        {parts.map((part) => (
          <div key={part.outcome} style={{ flex: weightOf(part), background: outcomeColor(part.outcome) }} />
        ))}
      </div>
    </div>
  );
}

/** The rest of the rows fold out with a checkbox, so the table needs no script. */
export function BreakdownTable<Row>({ by, rows, focus, cost, ...place }: BreakdownTableProps<Row>): ReactNode {
  const shown = rows.slice(0, MOST_ROWS);
  const top = Math.max(0.05, ...shown.map(shareOf));
  const title = `By ${filterLabel(by).toLowerCase()}`;
  return (
    <div className="group min-w-0">
      <table aria-label={title} className="data-table table-fixed [&_tr>*:first-child]:pl-0 [&_tr>*:last-child]:pr-0">
        <colgroup>
          <col />
          {cost && <col className="w-20 max-sm:hidden" />}
          <col className="w-12 sm:w-44 lg:max-xl:w-20" />
          <col className="w-16" />
          <col className="w-26" />
        </colgroup>
        <thead>
          <tr>
            <th>
              <h2 className="font-semibold text-base text-ink">{title}</h2>
            </th>
            {cost && <th className="numeric max-sm:hidden">Spent</th>}
            <th colSpan={2} className="numeric truncate">
              {focus.label}
            </th>
            <th className="numeric">{focus.unit === "run" ? "Runs" : "Calls"}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => {
            const { values, bad: count, total: calls, unknown } = row;
            const isDoubtful = manyUnreported(unknownShareOf(row), 1);
            const isEstimate = row.weighted !== undefined;
            const [value = NO_VALUE] = values[by] ?? [];
            const service = by === "release" ? values.service?.find((name) => name !== NO_VALUE) : undefined;
            const matching = { ...place, only: { ...values, ...focus.filter }, calls: count };
            return (
              <tr
                key={JSON.stringify(values)}
                className={clsx(index >= SHOWN_AT_FIRST && "hidden group-has-checked:table-row")}
              >
                <td className="truncate">
                  <Link
                    href={href("/", place.project, { ...place.filter, ...values, ...focus.picked })}
                    title={`Narrow the overview to ${value}`}
                    className={clsx(
                      "-outline-offset-2 underline-offset-3 hover:underline",
                      value === NO_VALUE && "text-faint",
                    )}
                  >
                    {value === NO_VALUE ? `No ${by}` : value}
                  </Link>
                  {service && <span className="ml-2 text-faint">{service}</span>}
                </td>
                {cost && (
                  <td className="numeric text-muted max-sm:hidden">
                    <CountLink {...matching}>{formatSpend(isBlind(row) ? null : cost(row))}</CountLink>
                  </td>
                )}
                {isDoubtful && count === 0 ? (
                  <td colSpan={2} className="numeric pl-0! whitespace-nowrap text-muted">
                    <CountLink {...place} only={{ ...values, ...focus.unknown }} calls={unknown}>
                      {unknown < calls
                        ? `${formatEstimate(formatPercent(unknownShareOf(row)), isEstimate)} not known`
                        : "Not known"}
                    </CountLink>
                  </td>
                ) : (
                  <>
                    <td className="max-sm:px-0!">
                      <PartsBar row={row} top={top} focus={focus} />
                    </td>
                    <td className={clsx("numeric pl-0! whitespace-nowrap", count > 0 ? "font-medium" : "text-faint")}>
                      <CountLink {...matching}>
                        {isDoubtful ? `${isEstimate ? "≳" : "≥"} ${formatPercent(shareOf(row))}` : formatShare(row)}
                      </CountLink>
                    </td>
                  </>
                )}
                <td className="numeric pl-0! text-faint">
                  {isBlind(row) ? DASH : <CountLink {...matching}>{formatCompact(count)}</CountLink>} of{" "}
                  <CountLink {...place} only={values} calls={calls}>
                    {formatCompact(calls)}
                  </CountLink>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {rows.length > SHOWN_AT_FIRST && (
        <label className="relative mt-1 inline-block cursor-pointer rounded-sm text-muted text-xs/6 outline-accent hover:text-ink has-focus-visible:outline-2">
          <input type="checkbox" className="sr-only" />
          <span className="group-has-checked:hidden">Show {shown.length - SHOWN_AT_FIRST} more</span>
          <span className="hidden group-has-checked:inline">
            Show fewer{rows.length > MOST_ROWS && ` (these are the worst ${MOST_ROWS} of ${formatNumber(rows.length)})`}
          </span>
        </label>
      )}
    </div>
  );
}
