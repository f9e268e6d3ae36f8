import { Gauge, Registry } from "prom-client";
import { countPendingChanges } from "@/db/counts/fold";
import { databaseBytes } from "@/db/queries/disk-use";
import { FOLD_JOB } from "../ingest/jobs";
import type { Runtime } from "../runtime";
import { lastSuccessOf } from "./jobs";

type Reading = [name: string, help: string, value: number];

async function read({ db }: Pick<Runtime, "db">, now: Date): Promise<Reading[]> {
  const [pending, bytes] = await Promise.all([countPendingChanges(db), databaseBytes(db)]);
  return [
    ["database_size_bytes", "The database on disk, without the write-ahead log", bytes],
    ["rollup_pending_changes", "Changes that wait to be folded into the counts", pending],
    [
      "rollup_lag_seconds",
      "How long changes have waited to be folded, at most",
      pending === 0 ? 0 : (+now - +lastSuccessOf(FOLD_JOB)) / 1000,
    ],
  ];
}

/** The figures that all copies share, read anew for each scrape. Without the database they are absent, never stale. */
export async function databaseMetrics(runtime: Pick<Runtime, "db">, now: Date): Promise<Registry> {
  const readings = await read(runtime, now).catch(() => null);
  const up: Reading = ["database_up", "1 if the database answered this scrape", readings ? 1 : 0];
  const scrape = new Registry();
  for (const [name, help, value] of [up, ...(readings ?? [])]) {
    new Gauge({ name: `lastword_${name}`, help, registers: [scrape] }).set(value);
  }
  return scrape;
}
