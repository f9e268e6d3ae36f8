import type { Logger } from "pino";
import { errorCode } from "@/lib/base/user-error";
import { OtlpError } from "@/lib/otlp/errors";
import type { RefusalReason } from "@/lib/otlp/refusals";
import { FullDiskError } from "../runtime/disk";

/** Each way to turn a request away, with its HTTP status and gRPC code. Exporters retry only `unavailable`. */
export const REFUSALS = {
  bad_request: { http: 400, grpc: 3 },
  unauthenticated: { http: 401, grpc: 16 },
  not_found: { http: 404, grpc: 12 },
  wrong_method: { http: 405, grpc: 12 },
  too_large: { http: 413, grpc: 8 },
  unsupported: { http: 415, grpc: 12 },
  unavailable: { http: 503, grpc: 14 },
} as const;

export const RETRY_AFTER_SECONDS = 2;

export const DISK_FULL = "53100";

/** The message is for the sender. The reason, given where the sender is set up wrongly, is for the first-run page. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    readonly kind: keyof typeof REFUSALS,
    message: string,
    readonly reason?: RefusalReason,
  ) {
    super(message);
  }
}

export function notTracesOrLogs(): Refusal {
  return new Refusal("not_found", "Lastword takes traces and logs, not metrics. Set OTEL_METRICS_EXPORTER=none.");
}

/** Whatever is not the sender's fault is `unavailable`: exporters drop a batch on 500, and a retry is always safe. */
export function toRefusal(error: unknown, log: Logger): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof FullDiskError) return new Refusal("unavailable", error.message);
  if (error instanceof OtlpError)
    return error.kind === "too_large"
      ? new Refusal("too_large", error.message, "too_large")
      : new Refusal("bad_request", error.message, "unreadable");
  log.error({ err: error }, "A batch could not be stored");
  if (errorCode(error) === DISK_FULL)
    return new Refusal("unavailable", "The database's disk is full. Send the batch again once it has room.");
  return new Refusal(
    "unavailable",
    "The database did not take the batch. Send it again; nothing will be counted twice.",
  );
}
