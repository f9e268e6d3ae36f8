import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import { Refusal } from "./refusal";

/** Decoded batches take many times their size, so only a few are decoded and written at a time. */
const MAX_WORKING = 4;
/** Room for two bodies of the largest size. */
const MAX_HELD_BYTES = 2 * MAX_BODY_BYTES;
const MAX_WAITING = 1024;
/** Well inside an exporter's 10 seconds, so that it gets an answer and retries. */
const MAX_WAIT_MS = 4000;

function overloaded(): Refusal {
  return new Refusal("unavailable", "Lastword is receiving more than it can store. Send the batch again shortly.");
}

/** Bounds the memory and the waiting time of ingest: past either, a request is refused at once. */
export class Admission {
  private heldBytes = 0;
  private working = 0;
  private readonly waiting: { since: number; start(): void }[] = [];

  /** Refuses before the body is read, when the queue is already too slow to join. */
  checkRoom(): void {
    const oldest = this.waiting[0];
    if (this.waiting.length >= MAX_WAITING || (oldest && performance.now() - oldest.since > MAX_WAIT_MS / 2))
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
      if (next) next.start();
      else this.working--;
    }
  }

  private waitForTurn(): Promise<void> {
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
