import { type Tracer, trace } from "@opentelemetry/api";
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { NodeTracerProvider, type SpanProcessor } from "@opentelemetry/sdk-trace-node";
import { compact } from "../../../lib/base/values";
import { version } from "../package.json";
import { shared } from "./shared";
import { SpanQueue } from "./span-queue";
import { httpTransport } from "./transport";
import { warnOnce } from "./warn";
import { withoutText } from "./without-text";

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

export const SCOPE = "lastword-sdk";

let isSetUp = false;

export function isDisabled(): boolean {
  return process.env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true";
}

export function hasProvider(): boolean {
  const global = trace.getTracerProvider() as { getDelegateTracer?(name: string): unknown };
  return global.getDelegateTracer === undefined || global.getDelegateTracer(SCOPE) !== undefined;
}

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
  // Under `lastword drill`, made-up endings must not reach the real server.
  const address = process.env.LASTWORD_DRILL_ENDPOINT || endpoint;
  const queue = new SpanQueue(httpTransport(address ? tracesUrl(address) : undefined, headers));
  shared.queue = queue;
  return queue;
}

function flushedBeforeExit(queue: SpanQueue): SpanQueue {
  process.on("beforeExit", () => queue.flushBeforeExit());
  return queue;
}

function resourceOf(options: SetupOptions): Resource {
  const given = compact({
    "service.name": options.service,
    "service.version": options.release,
    "deployment.environment.name": options.environment,
  });
  return defaultResource()
    .merge(detectResources({ detectors: [envDetector] }))
    .merge(resourceFromAttributes(given ?? {}));
}

/** The one that the application set up last. Otherwise it is made at the first span, by when a `.env` file has been read. */
export function preloadQueue(): SpanProcessor {
  return shared.queue ?? flushedBeforeExit(queueFor({}));
}

/** Not global: other libraries write prompts into spans once there is a provider, and the application may want its own. */
export function preloadTracer(options?: SetupOptions): Tracer {
  if (options || !shared.tracer) {
    shared.tracer = new NodeTracerProvider({ resource: resourceOf(options ?? {}) }).getTracer(SCOPE, version);
  }
  return shared.tracer;
}

function sendingNoText(queue: SpanQueue): SpanProcessor {
  return {
    onStart(): void {},
    onEnd: (span) => queue.onEnd(span.instrumentationScope.name === SCOPE ? span : withoutText(span)),
    forceFlush: () => queue.forceFlush(),
    shutdown: () => queue.shutdown(),
  };
}

/** Sends spans to Lastword from an OpenTelemetry set-up of your own: add it to the provider's `spanProcessors`. */
export function lastwordSpanProcessor(options: ExportOptions = {}): SpanProcessor {
  return queueFor(options);
}

/** Sets up export to Lastword, for an application with no OpenTelemetry set-up. Call it once, before the first call. */
export function setup(options: SetupOptions = {}): void {
  if (isSetUp || isDisabled()) return;
  if (hasProvider() && !shared.preload) {
    warnOnce(
      "OpenTelemetry is already set up, so setup() changed nothing and spans go where that set-up sends them. To send them to Lastword too, add lastwordSpanProcessor() to it.",
    );
    return;
  }
  const queue = flushedBeforeExit(queueFor(options));
  isSetUp = true;
  if (shared.preload) preloadTracer(options);
  if (hasProvider()) return;
  const processor = shared.preload ? sendingNoText(queue) : queue;
  new NodeTracerProvider({ resource: resourceOf(options), spanProcessors: [processor] }).register();
}

/**
 * Sends the spans that have ended. Await it at the end of a serverless handler.
 * It works with the application's own set-up too, and never rejects.
 */
export async function flush(): Promise<void> {
  const global = trace.getTracerProvider() as { getDelegate?(): object };
  const provider = (global.getDelegate?.() ?? global) as { forceFlush?(): Promise<void> };
  shared.preload?.endHeldCalls();
  const preloaded = shared.preload && shared.queue?.forceFlush();
  try {
    await provider.forceFlush?.();
  } catch {
    warnOnce("The application's tracer provider could not send all of its spans.");
  }
  await preloaded;
  // Node prints a warning on the next tick, which a process.exit() right after this would cut off.
  await new Promise((resolve) => process.nextTick(resolve));
}
