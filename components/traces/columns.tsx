import { columnVisibilityFeature, createColumnHelper, rowSortingFeature, tableFeatures } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCompact, formatDuration, formatNumber } from "@/lib/base/format";
import type { TraceRow } from "@/lib/model/types";
import { OutcomeCell } from "./outcome-cell";
import { NameCell } from "./row-link";

interface ColumnLook {
  /** A class. Spare room is shared out in proportion. */
  width: string;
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
    <span title={models.join(", ")}>
      {model ?? models[0] ?? DASH}
      {models.length > 1 && <span className="text-faint text-xs"> +{models.length - 1}</span>}
    </span>
  );
}

function plain(
  id: string,
  header: string,
  meta: ColumnLook,
  text: (trace: TraceRow) => string | null,
): ReturnType<typeof column.display> {
  return column.display({ id, header, meta, cell: ({ row }) => text(row.original) ?? DASH });
}

export const columns = column.columns([
  column.accessor("startTime", {
    id: "time",
    header: "Time",
    enableHiding: false,
    meta: { width: "w-(--time-width)", phone: "col-start-2 row-start-1" },
    cell: ({ getValue }) => <Timestamp time={getValue()} />,
  }),
  column.display({
    id: "name",
    header: "Name",
    enableHiding: false,
    meta: { width: "w-38 @max-2xl:w-[30%]", phone: "col-start-1 row-start-1" },
    cell: ({ row }) => <NameCell trace={row.original} />,
  }),
  column.display({
    id: "outcome",
    header: "Ending",
    enableHiding: false,
    meta: { width: "@2xl:w-68", phone: "col-span-2 max-md:has-[div:empty]:hidden" },
    cell: ({ row }) => <OutcomeCell trace={row.original} />,
  }),
  column.display({
    id: "model",
    header: "Model",
    meta: { width: "w-38" },
    cell: ({ row }) => <Model trace={row.original} />,
  }),
  plain("service", "Service", { width: "w-28" }, (trace) => trace.service),
  plain("environment", "Environment", { width: "w-28" }, (trace) => trace.environment),
  plain("release", "Release", { width: "w-24" }, (trace) => trace.release),
  plain("user", "User", { width: "w-32" }, (trace) => trace.user),
  plain("session", "Session", { width: "w-36" }, (trace) => trace.session),
  plain("spans", "Spans", { width: "w-16", numeric: true }, (trace) => formatNumber(trace.spanCount)),
  plain("calls", "Calls", { width: "w-16", numeric: true }, (trace) => formatNumber(trace.callCount)),
  column.accessor("durationMs", {
    id: "duration",
    header: "Duration",
    meta: { width: "w-23", numeric: true },
    cell: ({ getValue }) => formatDuration(getValue()),
  }),
  column.accessor(totalTokens, {
    id: "tokens",
    header: "Tokens",
    meta: { width: "w-21", numeric: true },
    cell: ({ getValue, row: { original } }) => (
      <span title={`${formatNumber(original.inputTokens)} in, ${formatNumber(original.outputTokens)} out`}>
        {formatCompact(getValue())}
      </span>
    ),
  }),
]);
