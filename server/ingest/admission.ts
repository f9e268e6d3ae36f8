import PQueue from "p-queue";
import { MAX_RECORD_BYTES } from "@/lib/otlp/limits";
import { PIECE_BYTES } from "@/lib/otlp/splitter";
import { Refusal } from "./refusal";

/** Decoded pieces take many times their size, so only a few are decoded and written at a time. */
const MAX_WORKING = 4;
/** Room for two records of the largest size. */
export const MAX_HELD_BYTES = 2 * MAX_RECORD_BYTES;
const MAX_WAITING = 1024;
/** Each holds a piece while it waits, and together they leave most of the room to small requests. */
const MAX_LARGE_WAITING = 16;
/** Well inside an exporter's 10 seconds, so that it gets an answer and retries. */
const MAX_WAIT_MS = 4000;
/** Work ends in clumps of `MAX_WORKING`, so the pace of the queue is taken over two of them at least. */
const [FEWEST_TURNS_FOR_PACE, MOST_TURNS_FOR_PACE] = [2 * MAX_WORKING, 8 * MAX_WORKING];

type Work<Result> = () => Promise<Result>;

function overloaded(): Refusal {
  return new Refusal("unavailable", "Lastword is receiving more than it can store. Send the batch again shortly.");
}

/** A queue that turns a request away as soon as it can tell that the wait would be too long. */
class Line {
  private readonly queue: PQueue;
  /** Oldest first. */
  private readonly waiting = new Set<{ since: number; refuse(): void }>();
  /** When the latest turns were handed on. Only the present queue counts: earlier requests may have been of another size. */
  private handedOnAt: number[] = [];

  constructor(
    concurrency: number,
    private readonly maxWaiting: number,
  ) {
    this.queue = new PQueue({ concurrency });
  }

  checkRoom(): void {
    const [oldest] = this.waiting;
    if (!oldest) return;
    const isFull = this.waiting.size >= Math.min(this.maxWaiting, this.turnsWithin(MAX_WAIT_MS / 2));
    if (isFull || performance.now() - oldest.since > MAX_WAIT_MS / 2) throw overloaded();
  }

  async join<Result>(work: Work<Result>): Promise<Result> {
    this.checkRoom();
    if (this.waiting.size === 0) this.handedOnAt = [];
    const gaveUp = new AbortController();
    const leave = (): void => {
      clearTimeout(timer);
      this.waiting.delete(place);
    };
    const refuse = (): void => {
      leave();
      gaveUp.abort(overloaded());
    };
    const [place, timer] = [{ since: performance.now(), refuse }, setTimeout(refuse, MAX_WAIT_MS)];
    this.waiting.add(place);
    const turn = (): Promise<Result> => {
      // Only the wait is limited: work that has begun may commit, so it is never given up on.
      leave();
      return work().finally(() => this.handOn());
    };
    return await this.queue.add(turn, { signal: gaveUp.signal });
  }

  /** Goes before all that joined, and before lower priorities. It is never refused. */
  goFirst<Result>(work: Work<Result>, priority = 1): Promise<Result> {
    return this.queue.add(work, { priority });
  }

  /** A burst joins before any pace is known, so those that it shows to be too far back are told now. */
  private handOn(): void {
    this.handedOnAt = [...this.handedOnAt.slice(-MOST_TURNS_FOR_PACE), performance.now()];
    for (const place of [...this.waiting].slice(this.turnsWithin(0.75 * MAX_WAIT_MS))) place.refuse();
  }

  private turnsWithin(ms: number): number {
    const [turns, [since = 0]] = [this.handedOnAt.length - 1, this.handedOnAt];
    if (turns < FEWEST_TURNS_FOR_PACE) return Number.POSITIVE_INFINITY;
    return Math.ceil((ms * turns) / (performance.now() - since));
  }
}

/** One request's share. Each method throws a refusal when there is no room. */
export interface Ticket {
  /** Makes sure of room for this many bytes, until the request ends. */
  hold(bytes: number): void;
  /** Runs the work on a piece. Only a request's first piece can be refused its turn. */
  inTurn<Result>(work: Work<Result>, isLast: boolean): Promise<Result>;
}

/** Bounds the memory and the waiting time of ingest: past either, a request is refused at once. */
export class Admission {
  private heldBytes = 0;
  private underWay = 0;
  private lastEndedAt = Number.NEGATIVE_INFINITY;
  private readonly all = new Line(MAX_WORKING, MAX_WAITING);
  /** Requests of several pieces pass this first, so that they always leave a turn to the small ones. */
  private readonly large = new Line(MAX_WORKING - 1, MAX_LARGE_WAITING);

  /** Refuses before the body is read, when the queue is already too slow to join. */
  checkRoom(): void {
    this.all.checkRoom();
  }

  /** How long no request has been under way. */
  idleMs(): number {
    return this.underWay > 0 ? 0 : performance.now() - this.lastEndedAt;
  }

  async admit<Result>(request: (ticket: Ticket) => Promise<Result>): Promise<Result> {
    let [held, hasBegun] = [0, false];
    // The oldest goes first. Taking turns would make all of them outlast their senders' patience.
    const priority = Number.MAX_SAFE_INTEGER - Math.floor(performance.now());
    const hold = (bytes: number): void => {
      if (bytes <= held) return;
      if (this.heldBytes + bytes - held > MAX_HELD_BYTES) throw overloaded();
      this.heldBytes += bytes - held;
      held = bytes;
    };
    const inTurn = <Done>(work: Work<Done>, isLast: boolean): Promise<Done> => {
      const amongAll = (): Promise<Done> => this.all.goFirst(work);
      if (hasBegun) return this.large.goFirst(amongAll, priority);
      if (isLast) return this.all.join(work);
      hasBegun = true;
      return this.large.join(async () => {
        // Pieces differ in size, and a request that has begun should not be refused for that.
        hold(2 * PIECE_BYTES);
        return await amongAll();
      });
    };
    this.underWay++;
    try {
      return await request({ hold, inTurn });
    } finally {
      this.underWay--;
      this.lastEndedAt = performance.now();
      this.heldBytes -= held;
    }
  }
}
