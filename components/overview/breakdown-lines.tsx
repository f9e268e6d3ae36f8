"use client";

import { type ReactNode, useState } from "react";
import { formatNumber } from "@/lib/base/format";
import { shareOf } from "@/lib/stats/proportion";
import { type BreakdownLine, BreakdownLineRow, type BreakdownScope } from "./breakdown-line";

const SHOWN_AT_FIRST = 6;

interface BreakdownLinesProps extends BreakdownScope {
  title: string;
  lines: BreakdownLine[];
  /** With those that were left out. */
  total: number;
  /** The table's head. */
  children: ReactNode;
}

export function BreakdownLines({ title, lines, total, children, ...scope }: BreakdownLinesProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const top = Math.max(0.05, ...lines.map(shareOf));
  const worst = total > lines.length ? ` (these are the worst ${lines.length} of ${formatNumber(total)})` : "";
  return (
    <div className="min-w-0">
      <table aria-label={title} className="data-table table-fixed [&_tr>*:first-child]:pl-0 [&_tr>*:last-child]:pr-0">
        {children}
        <tbody>
          {(isOpen ? lines : lines.slice(0, SHOWN_AT_FIRST)).map((line) => (
            <BreakdownLineRow key={JSON.stringify(line.values)} {...scope} line={line} top={top} />
          ))}
        </tbody>
      </table>
      {lines.length > SHOWN_AT_FIRST && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="mt-1 cursor-pointer rounded-sm text-muted text-xs/6 hover:text-ink"
        >
          {isOpen ? `Show fewer${worst}` : `Show ${lines.length - SHOWN_AT_FIRST} more`}
        </button>
      )}
    </div>
  );
}
