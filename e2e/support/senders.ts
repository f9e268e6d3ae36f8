import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import type postgres from "postgres";
import { call, otlpJson, span, type TestSpan } from "@/testing/spans";

const TRACES_PER_BATCH = 40;
const EXPORT_TIMEOUT_MS = 10_000;

export interface Senders {
  /** How each failed attempt ended: its status, or "no answer". */
  failures: (number | "no answer")[];
  /** Resolves once this many more batches have been acknowledged. */
  progress(batches?: number): Promise<void>;
  /** Lets every batch get through, and gives all the spans that were acknowledged. */
  stop(): Promise<TestSpan[]>;
}

/** Two batches, children and then their roots, so that a fault can fall between the halves of a trace. */
function nextBatches(): TestSpan[][] {
  const roots = Array.from({ length: TRACES_PER_BATCH }, () => span());
  const calls = roots.flatMap((parent, index) => [
    call({ parent }),
    call({ parent, finish: index % 4 ? "stop" : "length" }),
  ]);
  return [calls, roots];
}

/** Senders that retry as exporters do: after a 503 or no answer, and after nothing else. They take turns over `urls`. */
export function startSenders(urls: string[], count = 4): Senders {
  const acknowledged: TestSpan[][] = [];
  const failures: Senders["failures"] = [];
  let attempts = 0;
  let isStopping = false;

  async function deliver(batch: TestSpan[]): Promise<void> {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: otlpJson(batch) };
    for (;;) {
      const url = `${urls[attempts++ % urls.length]}/v1/traces`;
      const response = await fetch(url, { ...request, signal: AbortSignal.timeout(EXPORT_TIMEOUT_MS) }).catch(
        () => null,
      );
      await response?.body?.cancel();
      if (response?.ok) return void acknowledged.push(batch);
      failures.push(response?.status ?? "no answer");
      if (response) expect([response.status, response.headers.get("retry-after")]).toEqual([503, "2"]);
      await sleep(200);
    }
  }

  const sending = Promise.all(
    Array.from({ length: count }, async () => {
      while (!isStopping) for (const batch of nextBatches()) await deliver(batch);
    }),
  );
  return {
    failures,
    progress: async (batches = 12) => {
      const goal = acknowledged.length + batches;
      await Promise.race([
        sending,
        expect.poll(() => acknowledged.length, { timeout: 60_000 }).toBeGreaterThanOrEqual(goal),
      ]);
    },
    stop: async () => {
      isStopping = true;
      await sending;
      return acknowledged.flat();
    },
  };
}

/** Every span is stored once, and the counts, pending or folded, are those of the spans. */
export async function expectExactlyOnce(sql: postgres.Sql, url: string, spans: TestSpan[]): Promise<void> {
  const [stored] = await sql`select array(select encode(span_id, 'hex') from spans) as ids`;
  expect(stored.ids.sort().join()).toBe(
    spans
      .map(({ spanId }) => spanId)
      .sort()
      .join(),
  );

  const calls = spans.filter((one) => one.parentSpanId);
  const truncated = calls.filter((one) => `${one.attributes["gen_ai.response.finish_reasons"]}` === "length").length;
  const traces = spans.length - calls.length;
  const expected = {
    calls: calls.length,
    runs: traces,
    counts: { truncated },
    trace_counts: { truncated, ok: traces - truncated },
    matching_traces: traces,
  };
  // A filter on the operation holds only for calls whose root has been joined to them.
  const metrics = async () => (await fetch(`${url}/api/v1/metrics?operation=handle+request`)).json();
  await expect.poll(metrics).toMatchObject(expected);
  await expect.poll(async () => (await sql`select from entry_count_changes`).count).toBe(0);
  expect(await metrics()).toMatchObject(expected);
  const [rows] = await sql`
    select (select count(*) from entries)::int as entries, (select sum(span_count) from traces)::int as spans,
      (select sum(entries) from entry_counts where grain_minutes = 1440)::int as counted`;
  const entries = calls.length + traces;
  expect(rows).toEqual({ entries, spans: spans.length, counted: entries });
}
