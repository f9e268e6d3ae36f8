import { columnVisibilityFeature, createColumnHelper, rowSortingFeature, tableFeatures } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { LongName } from "@/components/ui/long-name";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCompact, formatDuration, formatNumber } from "@/lib/base/format";
import type { TraceRow } from "@/lib/model/types";
import { OutcomeCell } from "./outcome-cell";
import { NameCell } from "./row-link";

interface ColumnLook {
  /** Its text may be cut, down to this width. Other columns are as wide as what they hold. */
  least?: string;
  numeric?: boolean;
  /** Where the cell sits in a phone's two-line row. Without it, a narrow list leaves the column out. */
  phone?: string;
}

export const features = tableFeatures({ columnVisibilityFeature, rowSortingFeature, columnMeta: {} as ColumnLook });
const column = createColumnHelper<typeof features, TraceRow>();

export const DEFAULT_COLUMNS = ["service", "model", "duration", "tokens"];

function totalTokens({ inputTokens, outputTokens }: TraceRow): number | null {
  return inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
}

function Model({ trace: { model, models } }: { trace: TraceRow }): ReactNode {
  return (
    <span className="flex items-baseline gap-1">
      <LongName name={model ?? models[0] ?? DASH} title={models.join(", ")} />
      {models.length > 1 && <span className="text-faint text-xs">+{models.length - 1}</span>}
    </span>
  );
}

function plain(
  id: string,
  header: string,
  meta: ColumnLook,
  text: (trace: TraceRow) => string | null,
): ReturnType<typeof column.display> {
  return column.display({
    id,
    header,
    meta,
    cell: ({ row }) => (meta.numeric ? text(row.original) : <LongName name={text(row.original) ?? DASH} />),
  });
}

export const columns = column.columns([
  column.accessor("startTime", {
    id: "time",
    header: "Time",
    enableHiding: false,
    meta: { phone: "max-md:col-start-2 max-md:row-start-1" },
    cell: ({ getValue }) => <Timestamp time={getValue()} />,
  }),
  column.display({
    id: "name",
    header: "Name",
    enableHiding: false,
    meta: { least: "9rem", phone: "max-md:col-start-1 max-md:row-start-1" },
    cell: ({ row }) => <NameCell trace={row.original} />,
  }),
  column.display({
    id: "outcome",
    header: "Ending",
    enableHiding: false,
    meta: { least: "var(--least-ending)", phone: "max-md:col-span-2 max-md:has-[div:empty]:hidden" },
    cell: ({ row }) => <OutcomeCell trace={row.original} />,
  }),
  column.display({
    id: "model",
    header: "Model",
    meta: { least: "6rem" },
    cell: ({ row }) => <Model trace={row.original} />,
  }),
  plain("service", "Service", { least: "5rem" }, (trace) => trace.service),
  plain("environment", "Environment", { least: "6rem" }, (trace) => trace.environment),
  plain("release", "Release", { least: "5rem" }, (trace) => trace.release),
  plain("user", "User", { least: "5rem" }, (trace) => trace.user),
  plain("session", "Session", { least: "5rem" }, (trace) => trace.session),
  plain("spans", "Spans", { numeric: true }, (trace) => formatNumber(trace.spanCount)),
  plain("calls", "Calls", { numeric: true }, (trace) => formatNumber(trace.callCount)),
  column.accessor("durationMs", {
    id: "duration",
    header: "Duration",
    meta: { numeric: true },
    cell: ({ getValue }) => formatDuration(getValue()),
  }),
  column.accessor(totalTokens, {
    id: "tokens",
    header: "Tokens",
    meta: { numeric: true },
    cell: ({ getValue, row: { original } }) => (
      <span title={`${formatNumber(original.inputTokens)} in, ${formatNumber(original.outputTokens)} out`}>
        {formatCompact(getValue())}
      </span>
    ),
  }),
]);
