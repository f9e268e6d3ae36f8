import type { TraceSort } from "@/lib/model/types";
import type { Sql } from "../core/connect";
import type { Fragment } from "../counts/selection";

/** A place in the list. A time is in milliseconds. */
export interface Position {
  value: number;
  traceId: string;
}

export interface TraceOrder extends TraceSort {
  after: Position | null;
}

/** A trace's sort keys are in its own row, and repeated in a project's entries `e` unless it may still grow. */
export type KeySource = "t." | { projectId: number };

const SORT_COLUMNS = {
  time: { column: "start_time", type: "timestamptz" },
  duration: { column: "duration_ms", type: "float8" },
  tokens: { column: "tokens", type: "bigint" },
} as const;

function keysOf(source: KeySource, { key }: TraceOrder): [value: string, traceId: string] {
  const { column } = SORT_COLUMNS[key];
  if (source === "t.") return [`t.${column}`, "t.trace_id"];
  const own = `select ${column} from traces where trace_id = e.trace_id and (project_id = ${source.projectId}) is true`;
  return [key === "time" ? "e.trace_start_time" : `coalesce(e.trace_${column}, (${own}))`, "e.trace_id"];
}

export function orderedBy(sql: Sql, source: KeySource, order: TraceOrder): Fragment {
  return sql.unsafe(
    keysOf(source, order)
      .map((key) => `${key} ${order.descending ? "desc" : "asc"}`)
      .join(", "),
  );
}

/** The columns of a `Position`. */
export function positionColumns(sql: Sql, source: KeySource, order: TraceOrder): Fragment {
  const [value, traceId] = keysOf(source, order);
  return sql.unsafe(
    `${order.key === "time" ? `(extract(epoch from ${value}) * 1000)` : value}::float8 as value, ${traceId} as "traceId"`,
  );
}

/** Holds for the traces that come strictly after a position, or for all without one. */
export function comesAfter(sql: Sql, source: KeySource, order: TraceOrder, position = order.after): Fragment {
  if (!position) return sql`true`;
  const value = order.key === "time" ? new Date(position.value) : position.value;
  return sql`(${sql.unsafe(keysOf(source, order).join(", "))}) ${sql.unsafe(order.descending ? "<" : ">")}
    (${value}::${sql.unsafe(SORT_COLUMNS[order.key].type)}, ${position.traceId}::uuid)`;
}
