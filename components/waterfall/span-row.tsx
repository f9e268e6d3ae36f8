import clsx from "clsx";
import {
  Binary,
  Bot,
  Box,
  ChevronRight,
  CircleDashed,
  Flag,
  Layers,
  type LucideIcon,
  MessageSquareText,
  OctagonMinus,
  Wrench,
} from "lucide-react";
import { type CSSProperties, memo, type ReactNode } from "react";
import { LongName } from "@/components/ui/long-name";
import { ErrorBadge, OutcomeChip } from "@/components/ui/outcome-chip";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatDuration } from "@/lib/base/format";
import { hasProblem, type WaterfallRow } from "@/lib/traces/waterfall";

export const ROW_HEIGHT = 28;
/** The gutter on the right holds the label of a bar that runs to the end. In a narrow list, bars run under the names. */
export const ROW_GRID =
  "grid grid-cols-[minmax(0,1fr)_0] @md:grid-cols-[minmax(0,1fr)_24%] @lg:grid-cols-[minmax(0,1fr)_30%] @2xl:grid-cols-[minmax(0,1fr)_38%] @md:gap-3 pr-4 @lg:pr-15";

/** Deeper spans share the last indent, so that one level can still be told from the next. */
export const MAX_INDENT = 24;

const ROLE_ICONS: Record<WaterfallRow["role"], LucideIcon> = {
  call: MessageSquareText,
  wrapper: Layers,
  embedding: Binary,
  tool: Wrench,
  agent: Bot,
  guardrail: OctagonMinus,
  other: Box,
  missing: CircleDashed,
};

export function spanRowId(spanId: string): string {
  return `span-${spanId}`;
}

function barColor(row: WaterfallRow): string {
  const outcome = row.outcomes?.find((name) => name !== "not_reported");
  if (outcome) return outcomeColor(outcome);
  if (row.errored) return outcomeColor("failed");
  return `color-mix(in oklab, var(--color-faint) ${row.role === "call" ? 85 : 40}%, transparent)`;
}

function Bar({ row, totalMs }: { row: WaterfallRow; totalMs: number }): ReactNode {
  const [start, width] = [(100 * row.startMs) / totalMs, (100 * row.durationMs) / totalMs];
  const roomier: CSSProperties = start > 50 ? { right: `${100 - start}%` } : { left: `${start + width}%` };
  return (
    <>
      <div
        className="absolute top-2.5 h-2 @max-md:top-0 @max-md:h-0.5 min-w-0.5 rounded-[2px]"
        style={{ left: `${start}%`, width: `${width}%`, background: barColor(row) }}
      />
      <span
        className="absolute top-1.5 whitespace-nowrap px-1.5 text-2xs text-muted tabular-nums @max-lg:sr-only"
        style={roomier}
      >
        {formatDuration(row.durationMs)}
      </span>
    </>
  );
}

interface SpanRowProps {
  row: WaterfallRow;
  top: number;
  totalMs: number;
  selected: boolean;
  collapsed: boolean;
  onSelect: (spanId: string) => void;
  onToggle: (spanId: string) => void;
}

export const SpanBar = memo(function SpanBar({
  row,
  top,
  totalMs,
  selected,
  collapsed,
  onSelect,
  onToggle,
}: SpanRowProps): ReactNode {
  const Icon = ROLE_ICONS[row.role];
  const missing = row.role === "missing";
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree holds the focus and takes the keys
    <div
      role="treeitem"
      id={spanRowId(row.spanId)}
      aria-level={row.depth + 1}
      aria-selected={selected}
      aria-expanded={row.descendants > 0 ? !collapsed : undefined}
      className={clsx(
        ROW_GRID,
        "absolute inset-x-0 cursor-pointer",
        selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-hover",
      )}
      style={{ top, height: ROW_HEIGHT }}
      onClick={(event) => ((event.target as Element).closest("[data-fold]") ? onToggle : onSelect)(row.spanId)}
    >
      <div
        className="flex items-center gap-1.5 overflow-hidden @max-2xl:[&>[data-outcome]+[data-outcome]]:gap-0 @max-2xl:[&>[data-outcome]+[data-outcome]]:text-[0px]"
        style={{ paddingLeft: `calc(6px + var(--indent) * ${Math.min(row.depth, MAX_INDENT)})` }}
      >
        <span
          data-fold={row.descendants > 0 || undefined}
          className="-mr-1 grid h-full w-5 shrink-0 place-items-center text-faint hover:text-ink"
        >
          {row.descendants > 0 && <ChevronRight className={clsx("transition-transform", !collapsed && "rotate-90")} />}
        </span>
        <Icon className="text-faint" />
        <LongName
          name={row.name}
          className={clsx("min-w-8!", missing && "text-faint italic", row.role === "wrapper" && "text-muted")}
        />
        {row.outcomes?.map((outcome) => (
          <OutcomeChip key={outcome} outcome={outcome} errorKind={row.errorKind} />
        ))}
        {!row.outcomes && hasProblem(row) && <ErrorBadge />}
        {row.decides && (
          <span role="img" aria-label="Decided the ending" title="Decided the ending" className="text-faint">
            <Flag />
          </span>
        )}
        {collapsed && <span className="text-faint text-xs tabular-nums">+{row.descendants}</span>}
        {collapsed && row.problemBelow && (
          <span
            role="img"
            aria-label="Hides a span that ended badly"
            title="Hides a span that ended badly"
            className="size-2.5 shrink-0 rounded-full border-2 border-danger"
          />
        )}
      </div>
      <div className="relative @max-md:absolute @max-md:inset-x-4 @max-md:bottom-0 @max-md:h-0.5">
        {!missing && <Bar row={row} totalMs={totalMs} />}
      </div>
    </div>
  );
});
