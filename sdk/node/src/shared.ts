import { AsyncLocalStorage } from "node:async_hooks";
import type { Context, Tracer } from "@opentelemetry/api";
import type { SpanProcessor } from "@opentelemetry/sdk-trace-node";

interface Shared {
  /** Carries the context while the application has no context manager. */
  contexts: AsyncLocalStorage<Context>;
  /** Spans that a queue for Lastword has taken. */
  queued: WeakSet<object>;
  dropped: number;
  /** The calls that wait for a response. */
  inFlight: Set<{ cancel(timedOut: false): void }>;
  /** The responses that have not been read to their end. */
  unread: Set<{ dropped(): void }>;
  /** Where the preload sends spans. */
  queue?: SpanProcessor;
  /** Starts the preload's spans where the application has no provider that can. */
  tracer?: Tracer;
  /** Set by `lastword-sdk/register`. */
  preload?: {
    /** Ends the calls that wait to see whether their client tries again. */
    endHeldCalls(): void;
  };
}

const KEY = Symbol.for("lastword-sdk.shared");
const holder = globalThis as { [KEY]?: Shared };
holder[KEY] ??= {
  contexts: new AsyncLocalStorage(),
  queued: new WeakSet(),
  dropped: 0,
  inFlight: new Set(),
  unread: new Set(),
};

/** One for every copy of this package in the thread: the preload is a copy, and a bundled application holds another. */
export const shared: Shared = holder[KEY];
