// Nearly every trace in a batch is new, or short and as this copy of the app last wrote it. So each is derived on that
// guess before its lock is held, and one statement writes those for which it was right and locks the others.
import { withRows } from "../core/bulk";
import { traceCountChanges } from "../counts/changes";
import { type DerivedRows, deriveRows, traceColumns } from "./derived-rows";
import { lockOrReserveTraces, reservedParameters, reservedRows } from "./lock-traces";
import { SHORT_TRACE_SPANS } from "./pace";
import { ID_AND_VERSION, type Replacement, replaceEntries, traceUpdates, type Versioned } from "./replace-derived";
import type { IncomingSpan } from "./span-rows";
import { type Kept, TraceContents } from "./trace-memory";
import { type SentTrace, type TraceWriter, WrongGuess } from "./trace-writer";

interface Guess {
  sent: IncomingSpan[];
  fresh: DerivedRows;
  /** With what was sent added to its contents. Absent for a trace that is taken to be new. */
  kept?: Kept;
}

type Written = Versioned & { isNew: boolean };

function needsNoRead({ contents }: Kept, sent: IncomingSpan[]): boolean {
  if (!contents.derived || contents.mayHaveLogs || contents.spanCount > SHORT_TRACE_SPANS) return false;
  return !sent.some(({ row }) => contents.has(row.spanId));
}

/** Null for a trace that must be locked first. */
function guessAt({ catalog, memory }: TraceWriter, { traceId, sent }: SentTrace, now: Date): Guess | null {
  const kept = memory.peek(traceId);
  if (!kept) {
    const spans = sent.map(({ span }) => span);
    return { sent, fresh: deriveRows(catalog, traceId, spans, [], now) };
  }
  if (!needsNoRead(kept, sent)) return null;
  memory.take(traceId, kept.version);
  kept.contents.addSent(sent);
  return { sent, kept, fresh: deriveRows(catalog, traceId, kept.contents.list(), [], now) };
}

function upsert({ sql, projectId }: TraceWriter, guesses: Guess[], toLock: string[]): Promise<Written[]> {
  const versions = guesses.flatMap(({ kept, fresh }) => (kept ? `"${fresh.summary.traceId}":"${kept.version}"` : []));
  return withRows<DerivedRows, Written>(
    sql,
    traceColumns(projectId),
    guesses.map(({ fresh }) => fresh),
    // Only a row that was inserted has no xmax.
    (names, select) => `
      with written as (
        insert into traces (${names}) ${select} union all ${reservedRows(names)} order by trace_id
        on conflict (trace_id, project_id) do update set ${traceUpdates({ isNews: true })}
          where traces.xmin::text = $3::text::jsonb ->> replace(traces.trace_id::text, '-', '')
        returning ${ID_AND_VERSION}, xmax = 0 as "isNew", project_id, start_time, series, span_count
      ), counted as (${traceCountChanges('(select * from written where "isNew") inserted', 1)})
      select "traceId", version, "isNew" from written where span_count > 0`,
    [...reservedParameters(projectId, toLock), `{${versions}}`],
  );
}

/** A trace is remembered unless it has just been closed. */
function remember({ memory }: TraceWriter, { sent, fresh, kept }: Guess, version: string): void {
  if (fresh.summary.isClosed && !kept?.contents.derived?.isClosed) return;
  const contents = kept?.contents ?? new TraceContents();
  if (!kept) contents.addSent(sent);
  contents.noteDerived(fresh);
  memory.keep(fresh.summary.traceId, version, contents);
}

/** Locks all of these traces in one sorted pass. Returns the ids of those that now lack only their spans. */
export async function writeExpected(writer: TraceWriter, traces: SentTrace[]): Promise<Set<string>> {
  const now = new Date();
  const [guesses, toLock]: [Guess[], string[]] = [[], []];
  for (const trace of traces) {
    const guess = guessAt(writer, trace, now);
    if (guess) guesses.push(guess);
    else toLock.push(trace.traceId);
  }
  if (guesses.length === 0) {
    await lockOrReserveTraces(writer.sql, writer.projectId, toLock);
    return new Set();
  }
  const written = new Map((await upsert(writer, guesses, toLock)).map((row) => [row.traceId, row]));
  const replacements: Replacement[] = [];
  for (const guess of guesses) {
    const { fresh, kept } = guess;
    const row = written.get(fresh.summary.traceId);
    if (!row) continue;
    // It was deleted, or its first transaction failed, and has just been written with spans that are not stored.
    if (kept && row.isNew) throw new WrongGuess();
    replacements.push({ stored: kept?.contents.derived, digests: kept?.contents.digests ?? [], fresh });
    remember(writer, guess, row.version);
  }
  await replaceEntries(writer, replacements);
  return new Set(written.keys());
}
