import { asList, asStructure } from "../../../../lib/base/values";
import { RecordedCall } from "../call";
import { retryAfterMs } from "../errors";
import { shared } from "../shared";
import { safely } from "../warn";
import { type BodyObserver, watchBody } from "./body";
import { isDeadline } from "./deadline";
import { BodyDecoder } from "./decoder";
import { type Held, holdForNextPart, holdForRetry, marksRetries, placeOf } from "./held";
import { type Post, type Try, tryOf } from "./request";

/** How long an error's body may take to be read, before its status has to do. */
const UNREAD_ERROR_MS = 2_000;

function isRetried({ status, headers }: Response): boolean {
  const told = headers.get("x-should-retry");
  return told ? told === "true" : status >= 500 || [408, 409, 429].includes(status);
}

/** One request and its response, told to the call that they belong to. */
export class Exchange implements BodyObserver {
  private readonly decoder = new BodyDecoder((data) => this.event(data));
  private rejection: { status: number; headers: Headers } | undefined;
  private isStream = false;
  private isHeld = false;
  /** Ends the call. Set once there is no more to learn from this exchange. */
  private ending: (() => void) | undefined;

  private constructor(
    readonly call: RecordedCall,
    private readonly sent: Try,
  ) {
    shared.unread.add(this);
    sent.signal?.addEventListener("abort", this.onAbort);
  }

  static begin(post: Post, text: string): Exchange | undefined {
    const sent = tryOf(post, text);
    if (!sent) return undefined;
    const place = placeOf(sent);
    if (typeof place !== "number") return new Exchange(place, sent);
    const { target, route, body } = sent;
    const call = RecordedCall.start({ target, format: route.format, body, stream: body.stream === true });
    if (!call) return undefined;
    call.attempt = place;
    return new Exchange(call, sent);
  }

  responded(response: Response): void {
    if (this.ending) return;
    const { status, headers } = response;
    this.call.responded();
    if (status >= 400) {
      this.rejection = { status, headers };
      this.call.refused(headers);
      this.call.hold();
      if (isRetried(response)) this.awaitRetry(retryAfterMs(headers));
      setTimeout(() => safely(() => this.ended()), UNREAD_ERROR_MS).unref();
    } else if (this.call.stream && headers.get("content-type")?.includes("ndjson")) {
      this.decoder.expectJsonLines();
      this.openStream();
    } else if (this.call.stream && !headers.get("content-type")?.includes("json")) {
      this.openStream();
    }
    watchBody(response, this);
  }

  bytes(chunk: Uint8Array): void {
    if (this.ending) return;
    this.decoder.write(chunk);
    if (this.decoder.overflowed) this.stop(() => this.call.unseen());
  }

  ended(): void {
    this.readRest();
    const token = this.call.continuationToken;
    if (token && !this.ending && this.sent.target.client === "google-genai") {
      this.isHeld = true;
      this.call.hold();
      holdForNextPart(token, this.asHeld());
    }
    this.stop(() => this.call.finish());
  }

  broke(error: unknown): void {
    if (this.sent.signal?.aborted) this.onAbort();
    else this.failed(() => this.call.fail(error));
  }

  cancelled(): void {
    if (this.isStream) this.readRest();
    this.stop(() => this.call.cancel());
  }

  /** Google's client does no more than this when a loop leaves its stream. */
  released(): void {
    if (this.sent.target.client === "google-genai") this.cancelled();
  }

  dropped(): void {
    this.stop(() => this.call.dropped());
  }

  private readonly onAbort = (): void => {
    safely(() => {
      const { signal, target, isRequest } = this.sent;
      const isClientsSignal = target.client !== "fetch" && target.client !== "ai-sdk" && !isRequest;
      if (signal && isDeadline(signal, this.onAbort, isClientsSignal)) this.failed(() => this.call.cancel(true));
      else this.cancelled();
    });
  };

  private openStream(): void {
    this.isStream = true;
    this.call.streamOpened();
  }

  private event(data: string): void {
    if (this.rejection) return;
    this.openStream();
    if (data === "[DONE]") this.ended();
    else this.call.chunk(asStructure(data));
    // Ollama's client stops reading at the last line, and does not close the stream.
    if (this.sent.route.provider === "ollama" && this.call.isFinished) this.stop(() => this.call.finish());
  }

  /** Gemini can end a stream with a bare error, and without `alt=sse` sends a whole stream as one list. */
  private readRest(): void {
    if (this.ending || this.rejection) return;
    const rest = asStructure(this.decoder.end());
    if (Array.isArray(rest)) this.openStream();
    if (this.isStream) for (const chunk of asList(rest)) this.call.chunk(chunk);
    else this.call.read(rest);
  }

  /** A client may try again after a failure, unless it has handed a stream over. */
  private failed(end: () => void): void {
    if (!this.ending && !this.rejection && !this.isStream) {
      this.call.refused();
      this.call.hold();
      this.awaitRetry(undefined);
    }
    this.stop(end);
  }

  private awaitRetry(askedMs: number | undefined): void {
    this.isHeld = marksRetries(this.sent);
    holdForRetry(this.sent, this.asHeld(), askedMs);
  }

  private asHeld(): Held {
    return {
      call: this.call,
      end: () =>
        safely(() => {
          this.isHeld = false;
          if (this.ending) this.ending();
          else this.ended();
        }),
      resume: () => this.stop(() => {}),
    };
  }

  /** Whatever happens to the body of a rejection, the rejection is how the try ended. */
  private stop(end: () => void): void {
    if (this.ending) return;
    const { rejection, call } = this;
    const body = rejection && this.decoder.end();
    this.ending = rejection ? () => call.fail({ ...rejection, body, error: asList(asStructure(body))[0] }) : end;
    shared.unread.delete(this);
    this.sent.signal?.removeEventListener("abort", this.onAbort);
    if (!this.isHeld) this.ending();
  }
}
