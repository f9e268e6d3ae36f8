import { groupBy } from "@/lib/base/group-by";
import type { StoredLog } from "@/lib/spans/types";
import { type Columns, withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { contentId } from "../core/content-id";
import { lockOrReserveTraces } from "./lock-traces";
import { derivesAtOnce } from "./pace";
import { TraceWriter } from "./trace-writer";

export interface IncomingLog extends StoredLog {
  traceId: string;
}

/** Returns the trace id of each record that was not stored already. */
export function insertLogs(sql: Sql, projectId: number, logs: IncomingLog[]): Promise<{ id: string }[]> {
  const columns: Columns<IncomingLog> = {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (log) => log.traceId],
    span_id: ["hex", (log) => log.spanId],
    time_us: ["bigint", (log) => Math.min(log.timeUs, Number.MAX_SAFE_INTEGER)],
    hash: ["bigint", (log) => contentId(JSON.stringify([log.spanId, log.timeUs, log.facts, log.content]))],
    facts: ["text", (log) => JSON.stringify(log.facts)],
    content: ["text", (log) => log.content && JSON.stringify(log.content)],
  };
  return withRows<IncomingLog, { id: string }>(
    sql,
    columns,
    logs,
    (names, select) => `
      insert into span_logs (${names}) ${select} on conflict do nothing returning replace(trace_id::text, '-', '') as id`,
  );
}

/** Commits log records beside their spans, which may come before or after. Returns how many were not stored already. */
export function storeLogs(db: Database, projectId: number, logs: IncomingLog[]): Promise<number> {
  return TraceWriter.run(db, projectId, async (writer) => {
    // A row with no spans holds the trace's lock, and tells the first span that there is something to read back.
    await lockOrReserveTraces(
      writer.sql,
      projectId,
      logs.map((log) => log.traceId),
    );
    const stored = await insertLogs(writer.sql, projectId, logs);
    const byTrace = groupBy(stored, (row) => row.id);
    const traces = await writer.open([...byTrace.keys()]);
    for (const { contents } of traces) if (contents) contents.mayHaveLogs = true;
    const isAtOnce = derivesAtOnce();
    const atOnce = groupBy(traces, ({ traceId, spanCount }) =>
      isAtOnce({ spanCount, records: byTrace.get(traceId)?.length ?? 0, bringsRoot: false }),
    );
    await writer.postpone(atOnce.get(false)?.map((trace) => ({ trace, rows: [], added: 0 })) ?? []);
    await writer.refresh(atOnce.get(true)?.filter(({ spanCount }) => spanCount > 0) ?? []);
    return stored.length;
  });
}
