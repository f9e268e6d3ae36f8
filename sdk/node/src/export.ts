import { trace } from "@opentelemetry/api";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { NodeTracerProvider, type SpanProcessor } from "@opentelemetry/sdk-trace-node";
import { compact } from "../../../lib/base/values";
import { hasProvider } from "./context";
import { SpanQueue } from "./span-queue";
import { httpTransport } from "./transport";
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

let isSetUp = false;

function tracesUrl(endpoint: string): string {
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new TypeError(`The endpoint must be an http or https URL, such as http://localhost:4318, not "${endpoint}".`);
  }
  return `${endpoint.replace(/(?<!\/)\/+$/, "").replace(/\/v1\/traces$/, "")}/v1/traces`;
}

function queueFor({ endpoint, apiKey, project }: ExportOptions): SpanQueue {
  const headers = {
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...(project && { "x-lastword-project": project }),
  };
  return new SpanQueue(httpTransport(endpoint ? tracesUrl(endpoint) : undefined, headers));
}

/** Sends spans to Lastword from an OpenTelemetry set-up of your own: add it to the provider's `spanProcessors`. */
export function lastwordSpanProcessor(options: ExportOptions = {}): SpanProcessor {
  return queueFor(options);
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
  const queue = queueFor(options);
  new NodeTracerProvider({ resource, spanProcessors: [queue] }).register();
  isSetUp = true;
  process.on("beforeExit", () => queue.flushBeforeExit());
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
