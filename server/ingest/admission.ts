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
  private working = 0;
  private readonly waiting: { since: number; start(): void }[] = [];
  /** When the latest turns were handed on. Only the present queue counts: earlier requests may have been of another size. */
  private handedOnAt: number[] = [];

  /** Refuses before the body is read, when the queue is already too slow to join. */
  checkRoom(): void {
    const oldest = this.waiting[0];
    if (!oldest) return;
    const now = performance.now();
    const [since = now] = this.handedOnAt.length > TURNS_FOR_PACE ? this.handedOnAt : [];
    const expectedMs = (this.waiting.length * (now - since)) / TURNS_FOR_PACE;
    if (this.waiting.length >= MAX_WAITING || Math.max(now - oldest.since, expectedMs) > MAX_WAIT_MS / 2)
      throw overloaded();
  }

  hold(bytes: number): void {
    if (this.heldBytes + bytes > MAX_HELD_BYTES) throw overloaded();
    this.heldBytes += bytes;
  }

  release(bytes: number): void {
    this.heldBytes -= bytes;
  }

  async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.working < MAX_WORKING) this.working++;
    else await this.waitForTurn();
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      this.handedOnAt = [...this.handedOnAt.slice(-TURNS_FOR_PACE), performance.now()];
      if (next) next.start();
      else this.working--;
    }
  }

  private waitForTurn(): Promise<void> {
    if (this.waiting.length === 0) this.handedOnAt = [];
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.waiting.splice(this.waiting.indexOf(place), 1);
        reject(overloaded());
      }, MAX_WAIT_MS);
      const place = {
        since: performance.now(),
        start: (): void => {
          clearTimeout(timer);
          resolve();
        },
      };
      this.waiting.push(place);
    });
  }
}
