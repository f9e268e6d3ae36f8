import { trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider, type SpanProcessor } from "@opentelemetry/sdk-trace-node";
import { asObject, asText, compact } from "../spans/values";
import { hasProvider } from "./context";
import { warnOnce } from "./warn";

export interface ExportOptions {
  /** Lastword's address. The default is `OTEL_EXPORTER_OTLP_ENDPOINT`, else `http://localhost:4318`. */
  endpoint?: string;
  /** An ingest key, which a server in team mode needs. */
  apiKey?: string;
  /** A project's slug, for a server in local mode. */
  project?: string;
}

export interface SetupOptions extends ExportOptions {
  /** The default is `OTEL_SERVICE_NAME`. */
  service?: string;
  environment?: string;
  release?: string;
}

const BATCH_DELAY_MS = 1_000;
/** Bounds one export with its retries, and so the wait in flush() and at exit when Lastword is down. */
const EXPORT_TIMEOUT_MS = 5_000;
const MAX_QUEUED_SPANS = 8_192;

let isSetUp = false;

function tracesUrl(endpoint: string): string {
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new TypeError(`The endpoint must be an http or https URL, such as http://localhost:4318, not "${endpoint}".`);
  }
  return `${endpoint.replace(/(?<!\/)\/+$/, "").replace(/\/v1\/traces$/, "")}/v1/traces`;
}

function warnOfLoss(error: unknown): void {
  const { code, message } = asObject(error);
  const reason = typeof code === "number" ? `HTTP ${code}` : (asText(code) ?? asText(message));
  const hint = code === 401 || code === 403 ? " Check the apiKey." : "";
  warnOnce(`Spans could not be sent to Lastword (${reason}) and were dropped.${hint}`);
}

/** Sends spans to Lastword from an OpenTelemetry set-up of your own: add it to the provider's `spanProcessors`. */
export function lastwordSpanProcessor({ endpoint, apiKey, project }: ExportOptions = {}): SpanProcessor {
  const exporter = new OTLPTraceExporter({
    url: endpoint ? tracesUrl(endpoint) : undefined,
    headers: {
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      ...(project && { "x-lastword-project": project }),
    },
    timeoutMillis: process.env.OTEL_EXPORTER_OTLP_TIMEOUT ? undefined : EXPORT_TIMEOUT_MS,
  });
  const batches = new BatchSpanProcessor(
    {
      export(spans, done): void {
        exporter.export(spans, (result) => {
          if (result.error) warnOfLoss(result.error);
          done(result);
        });
      },
      shutdown: () => exporter.shutdown(),
    },
    { scheduledDelayMillis: BATCH_DELAY_MS, maxQueueSize: MAX_QUEUED_SPANS },
  );
  return {
    onStart(): void {},
    onEnd: (span) => batches.onEnd(span),
    // A batch that is already on its way is known only to the exporter.
    forceFlush: async () => void (await Promise.allSettled([batches.forceFlush(), exporter.forceFlush()])),
    shutdown: async () => void (await Promise.allSettled([batches.shutdown()])),
  };
}

/** Sets up export to Lastword, for an application with no OpenTelemetry set-up. Call it once, before the first call. */
export function setup(options: SetupOptions = {}): void {
  if (isSetUp || process.env.OTEL_SDK_DISABLED === "true") return;
  if (hasProvider()) {
    warnOnce(
      "OpenTelemetry is already set up, so setup() changed nothing and spans go where that set-up sends them. To send them to Lastword too, add lastwordSpanProcessor() to it.",
    );
    return;
  }
  const given = compact({
    "service.name": options.service,
    "service.version": options.release,
    "deployment.environment.name": options.environment,
  });
  const resource = defaultResource()
    .merge(detectResources({ detectors: [envDetector] }))
    .merge(resourceFromAttributes(given ?? {}));
  new NodeTracerProvider({ resource, spanProcessors: [lastwordSpanProcessor(options)] }).register();
  isSetUp = true;
  process.on("beforeExit", flush);
}

/**
 * Sends the spans that have ended. Await it before `process.exit()` and at the end of a serverless handler.
 * It works with the application's own set-up too, and never rejects.
 */
export async function flush(): Promise<void> {
  const global = trace.getTracerProvider() as { getDelegate?(): object };
  const provider = (global.getDelegate?.() ?? global) as { forceFlush?(): Promise<void> };
  try {
    await provider.forceFlush?.();
  } catch {
    warnOnce("The application's tracer provider could not send all of its spans.");
  }
  // Node prints a warning on the next tick, which a process.exit() right after this would cut off.
  await new Promise((resolve) => process.nextTick(resolve));
}
