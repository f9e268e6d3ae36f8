import type { ReactNode } from "react";
import { formatNumber } from "@/lib/base/format";
import { attributeKeyOf, isOwnName } from "@/lib/model/own-dimensions";
import { isBlind } from "@/lib/model/unknown";
import { OUTCOMES_BY_SEVERITY } from "@/lib/outcome/bits";
import { type BreakdownKey, type BreakdownRow, MOST_ROWS } from "@/lib/overview/breakdown";
import type { Focus } from "@/lib/overview/focus";
import { formatSpend, type Spend } from "@/lib/prices/cost";
import { weightOf } from "@/lib/stats/weights";
import type { BreakdownLine } from "./breakdown-line";
import { BreakdownLines } from "./breakdown-lines";
import type { CountScope } from "./count-link";

interface BreakdownTableProps<Row> extends CountScope {
  by: BreakdownKey;
  rows: BreakdownRow<Row>[];
  focus: Focus;
  /** Adds a column of US dollars. */
  cost?: (row: BreakdownRow<Row>) => Spend | null;
}

function lineOf<Row>(row: BreakdownRow<Row>, { rows, focus, cost }: BreakdownTableProps<Row>): BreakdownLine {
  const { tallies: _, parts: byOutcome, ...share } = row;
  const parts = OUTCOMES_BY_SEVERITY.flatMap((outcome) => {
    const part = byOutcome.get(outcome);
    return part ? [{ outcome, ...part }] : [];
  });
  const words = parts.map(({ outcome, count }) => `${focus.labelOf(outcome)} ${formatNumber(count)}`);
  if (row.unknown > 0) words.push(`Not known ${formatNumber(row.unknown)}`);
  return {
    ...share,
    parts: parts.map((part) => [part.outcome, weightOf(part)]),
    summary: words.join(", "),
    ...(!rows.some((other) => other !== row && other.values.service?.[0] === row.values.service?.[0]) && {
      isAlone: true,
    }),
    ...(cost && { spent: formatSpend(isBlind(row) ? null : cost(row)) }),
  };
}

/** Most rows start folded, so they go to the browser as numbers and are drawn when asked for. */
export function BreakdownTable<Row>(props: BreakdownTableProps<Row>): ReactNode {
  const { by, rows, focus, cost, project, filter } = props;
  const title = `By ${isOwnName(by) ? attributeKeyOf(by) : by}`;
  return (
    <BreakdownLines
      {...{ by, title, project, filter }}
      focus={{ filter: focus.filter, picked: focus.picked, unknown: focus.unknown }}
      lines={rows.slice(0, MOST_ROWS).map((row) => lineOf(row, props))}
      total={rows.length}
    >
      <colgroup>
        <col />
        {cost && <col className="w-20 max-sm:hidden" />}
        <col className="w-12 sm:w-44 lg:w-20 xl:w-24 2xl:w-44" />
        <col className="w-16" />
        <col className="w-26" />
      </colgroup>
      <thead>
        <tr>
          <th>
            <h2 className="truncate font-semibold text-base text-ink">{title}</h2>
          </th>
          {cost && <th className="numeric max-sm:hidden">Spent</th>}
          <th colSpan={2} className="numeric truncate">
            {focus.label}
          </th>
          <th className="numeric">{focus.unit === "run" ? "Runs" : "Calls"}</th>
        </tr>
      </thead>
    </BreakdownLines>
  );
}
