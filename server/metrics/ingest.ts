import { Counter, Histogram } from "prom-client";
import type { RejectionCounts } from "@/lib/otlp/errors";
import type { Signal } from "@/lib/otlp/types";
import { REFUSALS } from "../ingest/refusal";
import { registry } from "./registry";

const TRANSPORTS = ["http", "grpc"] as const;
type RequestResult = "ok" | keyof typeof REFUSALS;

const records = new Counter({
  name: "lastword_ingest_records_total",
  help: "Spans and log records received, by what became of them",
  labelNames: ["project", "signal", "result"],
  registers: [registry],
});

const rejections = new Counter({
  name: "lastword_ingest_rejections_total",
  help: "Records rejected from batches that were otherwise taken",
  labelNames: ["project", "reason"],
  registers: [registry],
});

const requests = new Counter({
  name: "lastword_ingest_requests_total",
  help: "Exports of traces and logs, by their answer",
  labelNames: ["transport", "result"],
  registers: [registry],
});

const durations = new Histogram({
  name: "lastword_ingest_duration_seconds",
  help: "From the start of an accepted export request to its commit",
  labelNames: ["transport"],
  buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
  registers: [registry],
});

// A rate cannot see a counter's first step unless the counter was there at 0.
for (const transport of TRANSPORTS) {
  for (const result of ["ok", ...Object.keys(REFUSALS).filter((kind) => kind !== "not_found")])
    requests.inc({ transport, result }, 0);
}

/** Call what it returns when the request is answered. */
export function timeIngestRequest(transport: (typeof TRANSPORTS)[number]): (result: RequestResult) => void {
  const stop = durations.startTimer({ transport });
  return (result) => {
    requests.inc({ transport, result });
    if (result === "ok") stop();
  };
}

export function countStored(project: string, signal: Signal, stored: number, duplicate: number): void {
  records.inc({ project, signal, result: "stored" }, stored);
  records.inc({ project, signal, result: "duplicate" }, duplicate);
}

export function countRejected(project: string, signal: Signal, rejected: number, byReason: RejectionCounts): void {
  records.inc({ project, signal, result: "rejected" }, rejected);
  for (const [reason, count] of Object.entries(byReason)) rejections.inc({ project, reason }, count);
}
