import { type Context, createContextKey, type Span, SpanKind, trace } from "@opentelemetry/api";
import { asCount, asLabel, asObject, isIntegerIn, isObject } from "../../../lib/base/values";
import { MAX_RETRY_AFTER_MS } from "../../../lib/outcome/fields";
import type { OutcomeFields } from "../../../lib/outcome/names";
import { causeOf } from "../../../lib/outcome/verdict";
import { recordOutcome, recordReply, recordRequest, startAttributes, type Target } from "./attributes";
import { activeContext, runIn } from "./context";
import { classOf, retryAfterMs } from "./errors";
import type { Format } from "./formats/format";
import { noteTrouble, requestHash } from "./hashes";
import { type Circumstances, ModelReply, outcomeOf } from "./reply";
import { shared } from "./shared";
import { endSpan, startSpan, stillOpen } from "./spans";
import { safely } from "./warn";

const CURRENT_CALL = createContextKey("lastword.call");

/** A timer, not the caller, ended the call. */
const TIMED_OUT = { name: "TimeoutError", stack: "" };

export interface CallStart {
  target: Target;
  format: Format;
  body: unknown;
  stream: boolean;
  /** The caller's own signal. */
  signal?: unknown;
  /** The caller's signal, where a stream helper passes on another in its place. */
  helperSignal?: unknown;
  /** A span of this very call that the client has started already. Side by side, the two would count twice. */
  within?: Span;
}

/** One request for a completion, and its span. The first ending counts, and no method throws. */
export class RecordedCall {
  readonly signal: AbortSignal | undefined;
  readonly stream: boolean;
  readonly context: Context;
  readonly target: Target;
  /** Counts from 1. Unset where the client's retries are out of sight. */
  attempt: number | undefined;
  private readonly helperSignal: AbortSignal | undefined;
  private readonly span: Span;
  private readonly format: Format;
  private readonly maxTokens: number | undefined;
  private readonly reply = new ModelReply();
  private readonly startedAt = performance.now();
  private prompt: unknown[] | undefined;
  private askedWaitMs: number | undefined;
  private respondedAt: number | undefined;
  private unclaimedMs = 0;
  private lastChunkAt: number | undefined;
  private heldAt: number | undefined;
  private lastTryFailed = false;
  private streamed = false;
  private ended = false;

  private constructor({ target, format, body, stream, signal, helperSignal, within }: CallStart) {
    const request = format.request(asObject(body));
    const parent = within ? trace.setSpan(activeContext(), within) : activeContext();
    const name = `${format.operation} ${asLabel(request.model) ?? ""}`.trimEnd();
    this.span = startSpan(name, SpanKind.CLIENT, startAttributes(target, format, request), parent);
    recordRequest(this.span, target, format, request, stream);
    this.context = trace.setSpan(parent, this.span).setValue(CURRENT_CALL, this);
    this.target = target;
    this.format = format;
    this.stream = stream;
    this.signal = signal instanceof AbortSignal ? signal : undefined;
    this.helperSignal = helperSignal instanceof AbortSignal ? helperSignal : undefined;
    this.maxTokens = asCount(request.maxTokens);
    shared.inFlight.add(this);
    // A call with no parent has nothing to be compared with. Lists are copied, since a loop appends to its messages.
    if (trace.getSpan(parent)) this.prompt = request.prompt.map((part) => (Array.isArray(part) ? part.slice() : part));
  }

  /** Gives undefined if the span could not be started. The call then goes ahead unobserved. */
  static start(start: CallStart): RecordedCall | undefined {
    return safely(() => new RecordedCall(start));
  }

  /** The call on whose behalf the client is working now. */
  static current(): RecordedCall | undefined {
    const call = activeContext().getValue(CURRENT_CALL) as RecordedCall | undefined;
    return call?.isOpen ? call : undefined;
  }

  get isOpen(): boolean {
    return !this.ended;
  }

  get isFinished(): boolean {
    return this.reply.finished;
  }

  /** The answer is not whole yet, and this asks for its next part. */
  get continuationToken(): string | undefined {
    return this.reply.continuationToken;
  }

  /** Runs the client's own code inside the span, so that other instrumentation's span of this call is its child. */
  run<Result>(work: () => Result): Result {
    try {
      return runIn(this.context, work);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /** The client sends a request. One that follows a success continues the answer, and is no new attempt. */
  trying(): void {
    this.attempt = (this.attempt ?? 1) + Number(this.lastTryFailed);
    this.lastTryFailed = false;
    this.heldAt = undefined;
    if (!this.ended) shared.inFlight.add(this);
  }

  /** The next request asks for more of the same answer. */
  continued(): void {
    this.reply.reopen();
  }

  /** Unless another try follows, the call ended now, however much later that is known. */
  hold(): void {
    this.heldAt = performance.now();
  }

  /** A try failed, with these response headers if it got that far. */
  refused(headers?: unknown): void {
    this.lastTryFailed = true;
    shared.inFlight.delete(this);
    // Its span may wait for the client's retry until after the application's own has ended.
    if (this.prompt) noteTrouble(this.span.spanContext().traceId);
    this.askedWaitMs = safely(() => retryAfterMs(headers));
  }

  responded(): void {
    this.respondedAt = performance.now();
    shared.inFlight.delete(this);
  }

  /** The application asks for the reply. The time that it left the response waiting is not the call's. */
  claimed(): void {
    if (this.respondedAt !== undefined && !this.stream) this.unclaimedMs = performance.now() - this.respondedAt;
  }

  read(body: unknown): void {
    if (!this.ended && isObject(body)) safely(() => this.format.read(body, this.reply));
  }

  succeed(body: unknown): void {
    this.read(body);
    this.finish();
  }

  streamOpened(): void {
    this.streamed = true;
    shared.inFlight.delete(this);
  }

  chunk(chunk: unknown): void {
    if (this.ended) return;
    const now = performance.now();
    const isFirst = this.lastChunkAt === undefined;
    this.lastChunkAt = now;
    safely(() => {
      if (isFirst) this.span.setAttribute("gen_ai.response.time_to_first_chunk", (now - this.startedAt) / 1000);
      if (isObject(chunk)) this.format.readChunk(chunk, this.reply);
    });
  }

  /** The response has been read to its end. */
  finish(): void {
    this.end({});
  }

  /** The caller stopped it. Once the provider has said how it ended, that ending stands. */
  cancel(timedOut = classOf(this.helperSignal?.reason ?? this.signal?.reason) === "TimeoutError"): void {
    this.end(timedOut && !this.reply.finished ? { thrown: TIMED_OUT } : { cancelled: true });
  }

  fail(error: unknown): void {
    if (this.ended) return;
    const { error: body, status, statusCode } = isObject(error) ? error : asObject(undefined);
    const fromProvider = isObject(body) || Number(status ?? statusCode) >= 400;
    if (this.signal?.aborted && !fromProvider) {
      this.cancel();
    } else if (this.streamed && fromProvider) {
      this.reply.error ??= error;
      this.end({});
    } else {
      // Google's client enforces its timeout with an abort that gives no reason.
      const timedOut = this.target.client === "google-genai" && classOf(error) === "AbortError";
      this.end({ thrown: timedOut ? TIMED_OUT : (error ?? {}) });
    }
  }

  /** The application took the raw response, so how the call ended is out of sight. */
  unseen(): void {
    this.streamed = false;
    this.end({}, this.respondedAt);
  }

  /** The stream was garbage-collected before its end. */
  dropped(): void {
    if (this.lastChunkAt === undefined) this.unseen();
    else this.end({ cancelled: true }, this.lastChunkAt);
  }

  private outcome({ cancelled, thrown }: Circumstances): OutcomeFields {
    const { streamed, maxTokens, attempt, askedWaitMs } = this;
    const provider =
      this.target.client === "google-genai" || this.target.provider.startsWith("gcp.")
        ? "gemini"
        : this.target.provider;
    const outcome = outcomeOf(this.reply, { cancelled, thrown, provider, maxTokens, streamed });
    if (attempt !== undefined) outcome.attempt = attempt;
    if (isIntegerIn(askedWaitMs, 0, MAX_RETRY_AFTER_MS)) outcome.retry_after_ms ??= askedWaitMs;
    return outcome;
  }

  /** Most answers end well, and need not be searched. */
  private repeats({ truncated }: OutcomeFields): boolean {
    const isAtLimit = (this.reply.usage?.output ?? 0) >= (this.maxTokens || Number.POSITIVE_INFINITY);
    return (truncated || isAtLimit) && this.reply.repeats();
  }

  private end(how: Circumstances, at = this.heldAt): void {
    if (this.ended) return;
    const endedAt = at ?? (this.unclaimedMs ? performance.now() - this.unclaimedMs : undefined);
    const { prompt } = this;
    const span = safely(() => stillOpen(this.span, this.context)) ?? this.span;
    this.ended = true;
    shared.inFlight.delete(this);
    this.prompt = undefined;
    safely(() => {
      if (!span.isRecording()) return;
      const outcome = this.outcome(how);
      recordReply(span, this.reply);
      recordOutcome(span, outcome);
      if (this.repeats(outcome)) span.setAttribute("lastword.repetition", true);
      const hash = prompt && requestHash(prompt, span.spanContext().traceId, causeOf(outcome) !== null);
      if (hash) span.setAttribute("lastword.request_hash", hash);
    });
    safely(() => endSpan(span, endedAt));
  }
}
