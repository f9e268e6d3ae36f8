import { setTimeout as sleep } from "node:timers/promises";
import { context, ROOT_CONTEXT, TraceFlags } from "@opentelemetry/api";
import { suppressTracing } from "@opentelemetry/core";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan, SpanProcessor } from "@opentelemetry/sdk-trace-node";
import { countLoss, reportLosses } from "./losses";
import { shared } from "./shared";
import type { Transport } from "./transport";
import { safely, warnOnce } from "./warn";

const BATCH_DELAY_MS = 1_000;
const BATCH_SPANS = 512;
const REQUEST_BYTES = 2 ** 20;
const QUEUE_BYTES = 32 * 2 ** 20;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5_000;

/** Encoded spans. Protobuf requests that are joined end to end make one request. */
interface Batch {
  body: Buffer;
  spans: number;
}

const queues = new Set<SpanQueue>();

/** The process is ending, so nothing more will be read. */
function endOpenCalls(): void {
  for (const response of shared.unread) safely(() => response.dropped());
  shared.preload?.endHeldCalls();
}

function sendAtExit(): void {
  // Not before now: the application's own handler of `beforeExit` may have begun a call.
  for (const call of shared.inFlight) call.cancel(false);
  endOpenCalls();
  for (const queue of queues) safely(() => queue.sendAtExit());
}

function reportAtExit(): void {
  sendAtExit();
  for (const queue of queues) queue.dropAll("the process ended before they could be sent");
  reportLosses();
}

/** Having shut down, NestJS and others die of the signal that they caught, which runs no exit handler. */
function sendBeforeOwnKill(): void {
  const { kill } = process;
  process.kill = (pid, signal = "SIGTERM"): true => {
    const isFatal = (signal === "SIGTERM" || signal === "SIGINT") && process.listenerCount(signal) === 0;
    // A container's first process survives the signal, so the queues stay open.
    if (pid === process.pid && isFatal) sendAtExit();
    return kill.call(process, pid, signal);
  };
}

/**
 * Holds spans until Lastword has answered for them. A request whose answer was lost goes again, and Lastword stores
 * each span once. Only a flush keeps the process alive.
 */
export class SpanQueue implements SpanProcessor {
  #ended: ReadableSpan[] = [];
  #batches: Batch[] = [];
  #bytes = 0;
  /** Batches that have left the queue, so that a flush can tell when those it waits for are gone. */
  #settled = 0;
  /** Spans that have ended and are neither sent nor dropped. */
  #held = 0;
  #encoding: Promise<void> = Promise.resolve();
  #sending?: Promise<void>;
  #timer?: NodeJS.Timeout;
  /** Above 0 while Lastword is away. */
  #pauseMs = 0;
  #hasNewSpans = false;

  constructor(
    private readonly transport: Transport,
    private readonly maxBytes = QUEUE_BYTES,
  ) {
    if (!process.listeners("exit").includes(reportAtExit)) {
      process.on("exit", reportAtExit);
      sendBeforeOwnKill();
    }
    queues.add(this);
  }

  onStart(): void {}

  onEnd(span: ReadableSpan): void {
    if (shared.preload) shared.queued.add(span);
    if (!queues.has(this) || !(span.spanContext().traceFlags & TraceFlags.SAMPLED)) return;
    this.#held++;
    this.#hasNewSpans = true;
    if (this.#ended.push(span) >= BATCH_SPANS) void this.#sendFullBatch();
    this.#schedule();
  }

  /** Tries until the spans that have ended are sent or the time-out passes. What is left stays queued. */
  async forceFlush(): Promise<void> {
    shared.preload?.endHeldCalls();
    const done = new AbortController();
    const { signal } = done;
    const timeUp = sleep(this.transport.timeoutMs, undefined, { signal });
    await Promise.race([this.#sendEnded(signal), timeUp]).finally(() => done.abort());
  }

  /** `beforeExit` comes again after each wait, so the same spans are waited for only once. */
  async flushBeforeExit(): Promise<void> {
    endOpenCalls();
    if (!this.#hasNewSpans) return;
    this.#hasNewSpans = false;
    await this.forceFlush();
  }

  /** After `process.exit()` or a crash. Lastword is not waited for if it is known to be away. */
  sendAtExit(): void {
    if (this.#held === 0 || !this.#hasNewSpans || this.#pauseMs > 0) return;
    if (this.#ended.length > 0) this.#enqueue(this.#ended.splice(0));
    const taken = this.transport.sendAtExit(this.#batches.map(({ body }) => body));
    this.#settle(this.#batches.slice(0, taken));
  }

  async shutdown(): Promise<void> {
    await this.forceFlush();
    this.dropAll("the tracer provider shut down before they could be sent");
    reportLosses();
  }

  dropAll(reason: string): void {
    queues.delete(this);
    clearTimeout(this.#timer);
    countLoss(this.#held, reason);
    this.#held = 0;
    this.#ended = [];
    this.#batches = [];
  }

  #schedule(): void {
    if (this.#timer || this.#held === 0) return;
    const tick = async (): Promise<void> => {
      await this.#encode();
      await this.#drain();
      this.#timer = undefined;
      this.#schedule();
    };
    this.#timer = setTimeout(tick, Math.max(BATCH_DELAY_MS, this.#pauseMs)).unref();
  }

  async #sendFullBatch(): Promise<void> {
    await this.#encode();
    if (this.#pauseMs === 0) await this.#drain();
  }

  #encode(): Promise<void> {
    const spans = this.#ended.splice(0);
    const resource = spans.find((span) => span.resource.asyncAttributesPending)?.resource;
    this.#encoding = this.#encoding.then(async () => {
      await resource?.waitForAsyncAttributes?.().catch(() => {});
      if (spans.length > 0 && queues.has(this)) this.#enqueue(spans);
    });
    return this.#encoding;
  }

  #enqueue(spans: ReadableSpan[]): void {
    const body = safely(() => ProtobufTraceSerializer.serializeRequest(spans));
    if (body && this.#bytes + body.length <= this.maxBytes) {
      // A copy, since the encoder's array may be part of a larger one.
      this.#batches.push({ body: Buffer.from(body), spans: spans.length });
      this.#bytes += body.length;
      return;
    }
    this.#held -= spans.length;
    countLoss(spans.length, body ? "the queue was full" : "they could not be encoded");
  }

  async #drain(): Promise<void> {
    while (this.#batches.length > 0) {
      await this.#sendOldest();
      if (this.#pauseMs > 0) return;
    }
  }

  async #sendEnded(signal: AbortSignal): Promise<void> {
    await this.#encode();
    const last = this.#settled + this.#batches.length;
    while (this.#settled < last && this.#batches.length > 0 && !signal.aborted) {
      await this.#sendOldest();
      if (this.#pauseMs > 0) await sleep(Math.min(this.#pauseMs, BATCH_DELAY_MS), undefined, { signal });
    }
  }

  /** These were the oldest. Some may have gone since, with `sendAtExit` in a process that lived on. */
  #settle(batches: Batch[]): void {
    for (const batch of batches) {
      if (this.#batches[0] !== batch) continue;
      this.#batches.shift();
      this.#settled++;
      this.#bytes -= batch.body.length;
      this.#held -= batch.spans;
    }
  }

  /** One request at a time: whoever asks while it is under way waits for that one. */
  #sendOldest(): Promise<void> {
    this.#sending ??= this.#send().finally(() => {
      this.#sending = undefined;
    });
    return this.#sending;
  }

  async #send(): Promise<void> {
    const sent: Batch[] = [];
    let [spans, bytes] = [0, 0];
    for (const batch of this.#batches) {
      if (spans > 0 && (spans + batch.spans > BATCH_SPANS || bytes + batch.body.length > REQUEST_BYTES)) break;
      sent.push(batch);
      spans += batch.spans;
      bytes += batch.body.length;
    }
    // Otherwise an application's HTTP instrumentation would trace each export.
    const untraced = suppressTracing(ROOT_CONTEXT);
    const delivery = await context.with(untraced, () =>
      this.transport.send(Buffer.concat(sent.map(({ body }) => body))),
    );
    if (!queues.has(this)) return;
    if (delivery.status === "away") {
      const longer = Math.max(this.#pauseMs * 2, FIRST_PAUSE_MS, delivery.retryAfterMs ?? 0);
      this.#pauseMs = Math.min(longer, LONGEST_PAUSE_MS);
      warnOnce(`Spans could not be sent to Lastword (${delivery.reason}). They are queued until it answers.`);
      return;
    }
    this.#pauseMs = 0;
    this.#settle(sent);
    if (delivery.status === "taken")
      countLoss(delivery.rejectedSpans, "Lastword rejected them (see its coverage page)");
    else countLoss(spans, `Lastword refused them (${delivery.reason})`);
  }
}
