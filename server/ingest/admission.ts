import PQueue from "p-queue";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import { Refusal } from "./refusal";

/** Decoded batches take many times their size, so only a few are decoded and written at a time. */
const MAX_WORKING = 4;
/** Room for two bodies of the largest size. */
const MAX_HELD_BYTES = 2 * MAX_BODY_BYTES;
const MAX_WAITING = 1024;
/** Well inside an exporter's 10 seconds, so that it gets an answer and retries. */
const MAX_WAIT_MS = 4000;
/** Work ends in clumps of `MAX_WORKING`, so the pace of the queue is taken over two of them. */
const TURNS_FOR_PACE = 2 * MAX_WORKING;

function overloaded(): Refusal {
  return new Refusal("unavailable", "Lastword is receiving more than it can store. Send the batch again shortly.");
}

/** Bounds the memory and the waiting time of ingest: past either, a request is refused at once. */
export class Admission {
  private heldBytes = 0;
  private readonly queue = new PQueue({ concurrency: MAX_WORKING });
  /** Oldest first. */
  private readonly waiting = new Set<{ since: number }>();
  /** When the latest turns were handed on. Only the present queue counts: earlier requests may have been of another size. */
  private handedOnAt: number[] = [];

  /** Refuses before the body is read, when the queue is already too slow to join. */
  checkRoom(): void {
    const [oldest] = this.waiting;
    if (!oldest) return;
    const now = performance.now();
    const [since = now] = this.handedOnAt.length > TURNS_FOR_PACE ? this.handedOnAt : [];
    const expectedMs = (this.waiting.size * (now - since)) / TURNS_FOR_PACE;
    if (this.waiting.size >= MAX_WAITING || Math.max(now - oldest.since, expectedMs) > MAX_WAIT_MS / 2)
      throw overloaded();
  }

  hold(bytes: number): void {
    if (this.heldBytes + bytes > MAX_HELD_BYTES) throw overloaded();
    this.heldBytes += bytes;
  }

  release(bytes: number): void {
    this.heldBytes -= bytes;
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.waiting.size === 0) this.handedOnAt = [];
    const [place, gaveUp] = [{ since: performance.now() }, new AbortController()];
    const timer = setTimeout(() => {
      this.waiting.delete(place);
      gaveUp.abort(overloaded());
    }, MAX_WAIT_MS);
    this.waiting.add(place);
    const turn = (): Promise<Result> => {
      // Only the wait is limited: work that has begun may commit, so it is never given up on.
      clearTimeout(timer);
      this.waiting.delete(place);
      return work().finally(() => {
        this.handedOnAt = [...this.handedOnAt.slice(-TURNS_FOR_PACE), performance.now()];
      });
    };
    return this.queue.add(turn, { signal: gaveUp.signal });
  }
}
