import { Gauge, Registry } from "prom-client";
import { alertingHealth } from "@/db/alerts/health";
import { countPendingChanges } from "@/db/counts/fold";
import { listOverflowedProjects, listOverflows } from "@/db/coverage/overflow";
import { databaseBytes } from "@/db/projects/disk-use";
import { listProjects } from "@/db/projects/projects";
import { FOLD_JOB } from "../ingest/jobs";
import type { Runtime } from "../runtime/runtime";
import { lastSuccessOf } from "./jobs";

type Reading = [name: string, help: string, value: number];

async function read({ db }: Pick<Runtime, "db">, now: Date): Promise<Reading[]> {
  const [pending, bytes, alerting] = await Promise.all([
    countPendingChanges(db),
    databaseBytes(db),
    alertingHealth(db, now),
  ]);
  return [
    ["database_size_bytes", "The database on disk, without the write-ahead log", bytes],
    ["rollup_pending_changes", "Changes that wait to be folded into the counts", pending],
    [
      "rollup_lag_seconds",
      "How long changes have waited to be folded, at most",
      pending === 0 ? 0 : (+now - +lastSuccessOf(FOLD_JOB)) / 1000,
    ],
    [
      "evaluator_heartbeat_age_seconds",
      "Since the rule that has waited longest was evaluated",
      alerting.heartbeatSeconds,
    ],
    ["alert_rules_in_error", "Enabled rules whose last evaluation failed", alerting.rulesInError],
    ["deliveries_pending", "Notifications waiting to be sent or retried", alerting.pendingDeliveries],
    ["deliveries_failed", "Notifications given up in the last 24 hours", alerting.failedDeliveries],
    ["channels_failing", "Enabled channels whose last attempts all failed", alerting.failingChannels],
    ["channels_held", "Enabled channels that are sent nothing since a restore", alerting.heldChannels],
  ];
}

async function addOverflows(scrape: Registry, { db }: Pick<Runtime, "db">, now: Date): Promise<void> {
  const ids = await listOverflowedProjects(db);
  if (ids.length === 0) return;
  const gauge = new Gauge({
    name: "lastword_overflow_spans",
    help: "Spans of runs, and other traces, counted as (other) in the last 24 hours for too many new values of a field",
    labelNames: ["project", "field", "traffic"],
    registers: [],
  });
  for (const project of (await listProjects(db)).filter(({ id }) => ids.includes(id))) {
    for (const { field, spans, otherTraces } of await listOverflows({ db, project, now })) {
      gauge.inc({ project: project.slug, field, traffic: "runs" }, spans);
      gauge.inc({ project: project.slug, field, traffic: "other" }, otherTraces);
    }
  }
  scrape.registerMetric(gauge);
}

/** The figures that all copies share, read anew for each scrape. Without the database they are absent, never stale. */
export async function databaseMetrics(runtime: Pick<Runtime, "db">, now: Date): Promise<Registry> {
  const readings = await read(runtime, now).catch(() => null);
  const up: Reading = ["database_up", "1 if the database answered this scrape", readings ? 1 : 0];
  const scrape = new Registry();
  for (const [name, help, value] of [up, ...(readings ?? [])]) {
    new Gauge({ name: `lastword_${name}`, help, registers: [scrape] }).set(value);
  }
  if (readings) await addOverflows(scrape, runtime, now).catch(() => {});
  return scrape;
}
