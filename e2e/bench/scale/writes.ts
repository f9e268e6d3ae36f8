import { randomBytes, randomUUID } from "node:crypto";
import { request } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isDistributed } from "@/db/core/distribute";
import { countPendingChanges } from "@/db/counts/fold";
import type { BenchTarget } from "./target";
import { batchesOf, encodeRequest, makeTrace, SPANS_PER_BATCH, type TrafficPlan } from "./traffic";

export const SENDERS = 4;
const COPIED =
  "trace_id, start_time, duration_us, resource_id, project_id, end_nanos, errored, span_id, parent_span_id, name, facts, details, content";

export function post(url: string, body: Uint8Array): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { "content-type": "application/x-protobuf" } };
    request(`${url}/v1/traces`, options, (response) => response.resume().on("end", () => resolve(response.statusCode)))
      .on("error", reject)
      .end(body);
  });
}

export async function send({ url }: BenchTarget, body: Uint8Array): Promise<void> {
  for (let tries = 0; tries < 10; tries++) {
    const status = await post(url, body);
    if (status === 200) return;
    if (status !== 503) throw new Error(`Ingest answered ${status}`);
    await sleep(1000);
  }
  throw new Error("Ingest stayed unavailable");
}

/** Spans a second, from the first request to the last answer. With `pace`, no faster than that. */
export async function ingest(
  target: BenchTarget,
  plan: TrafficPlan,
  pace = Number.POSITIVE_INFINITY,
  stop?: AbortSignal,
): Promise<number> {
  const batches = plan.encodedFirst ? [...batchesOf(plan)].values() : batchesOf(plan);
  const began = performance.now();
  let sent = 0;
  const sender = async (): Promise<void> => {
    for (const body of batches) {
      if (stop?.aborted) return;
      const due = began + (sent / pace) * 1000 - performance.now();
      sent += SPANS_PER_BATCH;
      if (due > 0) await sleep(due);
      await send(target, body);
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, sender));
  return sent / ((performance.now() - began) / 1000);
}

export async function folded({ db }: BenchTarget): Promise<void> {
  while ((await countPendingChanges(db)) > 0) await sleep(200);
}

/** A week's spans came in minutes, so this does what autovacuum would have done along the way. */
export async function settle(target: BenchTarget): Promise<void> {
  await folded(target);
  await target.db.writer`vacuum (analyze)`;
}

/** With Citus, on all nodes. The write-ahead log is left out. */
export async function databaseBytes({ db }: BenchTarget): Promise<number> {
  const size = "select pg_database_size(current_database())";
  const [{ bytes }] = (await isDistributed(db.writer))
    ? await db.writer`select sum(result::float8) as bytes from run_command_on_all_nodes(${size})`
    : await db.writer`select (${db.writer.unsafe(size)})::float8 as bytes`;
  return bytes;
}

/** Rows a second for the fastest write there is: rows like stored spans, already encoded, into a table with no index. */
export async function bareCopy({ db }: BenchTarget, rows: number): Promise<number> {
  const [{ sizes }] =
    await db.writer`select array(select length(facts) + length(details) from spans limit ${SPANS_PER_BATCH}) as sizes`;
  const now = new Date().toISOString();
  const row = (size: number): string =>
    `${randomUUID()}\t${now}\t1200\t1\t1\t0\tf\t\\\\x${randomBytes(8).toString("hex")}\t\\N\tchat model\t${"x".repeat(size)}\t[]\t\\N\n`;
  const batch = Buffer.from(sizes.map(row).join(""));
  await db.writer`create table bench_copy (like spans)`;
  const began = performance.now();
  let copied = 0;
  const copier = async (): Promise<void> => {
    while (copied < rows) {
      copied += sizes.length;
      await db.writer.begin(async (sql) =>
        pipeline(Readable.from([batch]), await sql.unsafe(`copy bench_copy (${COPIED}) from stdin`).writable()),
      );
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, copier));
  const rate = copied / ((performance.now() - began) / 1000);
  await db.writer`drop table bench_copy`;
  return rate;
}

/** Sends one trace 100 spans at a time, and times that up to the list showing it whole. */
export async function ingestLongTrace(target: BenchTarget, size: number): Promise<{ traceId: string; ms: number }> {
  const startMs = Date.now() - 4 * 3_600_000;
  const spans = makeTrace(0, startMs, { children: size - 1 });
  const traceId = spans[0].toString("hex", 2, 18);
  const began = performance.now();
  for (let at = 0; at < size; at += 100) await send(target, encodeRequest(0, startMs, spans.slice(at, at + 100)));
  const { traces } = await (await fetch(`${target.url}/api/v1/traces?q=${traceId}`)).json();
  if (traces[0]?.span_count !== size) throw new Error("The long trace is not whole");
  return { traceId, ms: performance.now() - began };
}
