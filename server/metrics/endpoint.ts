import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { version } from "@/package.json";
import { sendProblem } from "../http/send-problem";
import type { Runtime } from "../runtime/runtime";
import type { Settings } from "../runtime/settings";
import { databaseMetrics } from "./database";
import { diskMetrics } from "./disk";
import { outcomeMetrics } from "./outcomes";
import { registry } from "./registry";

export const METRICS_PATH = "/metrics";

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

const FIRST_LAG_SAMPLES_MS = 30;

/** A token of its own, checked without the database, so that a scrape still works while that is down. */
export function mayScrape({ headers }: IncomingMessage, { mode, metricsToken }: Settings): boolean {
  if (!metricsToken) return mode === "local";
  const [, given = ""] = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? "") ?? [];
  return timingSafeEqual(digest(given), digest(metricsToken));
}

/** Made at the first scrape, since timing the event loop wakes an idle process a hundred times a second. */
async function processMetrics(): Promise<Registry> {
  const own = new Registry();
  collectDefaultMetrics({ register: own });
  const help = "Always 1, with the version as a label";
  new Gauge({ name: "lastword_build_info", help, labelNames: ["version"], registers: [own] }).set({ version }, 1);
  await sleep(FIRST_LAG_SAMPLES_MS);
  return own;
}

/** Prometheus's text format. */
export function metricsEndpoint(
  runtime: Pick<Runtime, "db" | "settings" | "log">,
): (...exchange: Parameters<RequestListener>) => Promise<void> {
  const outcomes = outcomeMetrics(runtime);
  let ofProcess: Promise<Registry> | undefined;
  return async (request: IncomingMessage, response: ServerResponse) => {
    if (!mayScrape(request, runtime.settings)) {
      response.setHeader("www-authenticate", "Bearer");
      return sendProblem(response, 401, "Set METRICS_TOKEN on the server, and send it as a bearer token.");
    }
    ofProcess ??= processMetrics();
    const own = await ofProcess;
    const now = new Date();
    const read = await Promise.all([diskMetrics(runtime.settings), databaseMetrics(runtime, now), outcomes(now)]);
    const all = Registry.merge([registry, ...read, own]);
    const text = await all.metrics();
    response.writeHead(200, { "content-type": all.contentType, "cache-control": "no-store" }).end(text);
  };
}
