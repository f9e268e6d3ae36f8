import { isObject } from "../../../lib/base/values";
import type { RecordedCall } from "./call";
import { type Method, patch } from "./clients/patch";
import { shared } from "./shared";
import { safely } from "./warn";

type Step = IteratorResult<unknown> | ReadableStreamReadResult<unknown>;

/** Follows the reads of one stream. Each chunk is looked at as it passes, and none is kept or read ahead. */
class Watch {
  private pendingReads = 0;
  private aborted: boolean;

  constructor(
    private readonly call: RecordedCall,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.aborted = signal?.aborted ?? false;
    call.streamOpened();
    shared.unread.add(this);
    signal?.addEventListener("abort", this);
  }

  /** A client also aborts its own request when a read fails, so during a read it is the read that tells. */
  handleEvent(): void {
    this.aborted = true;
    if (this.pendingReads === 0) this.cancel();
  }

  read<Result extends Step>(pending: Promise<Result>): Promise<Result> {
    this.pendingReads++;
    return pending.then(this.onStep, this.onError);
  }

  /** Google's client asks for the next part of a long answer while it is read, and the preload must know whose it is. */
  within(next: () => unknown): Promise<Step> {
    return (this.call.target.client === "google-genai" ? this.call.run(next) : next()) as Promise<Step>;
  }

  private readonly onStep = <Result extends Step>(step: Result): Result => {
    this.pendingReads--;
    if (!step.done) this.call.chunk(step.value);
    if (this.aborted) this.cancel();
    else if (step.done) this.close().finish();
    return step;
  };

  private readonly onError = (error: unknown): never => {
    this.pendingReads--;
    this.close().fail(error);
    throw error;
  };

  cancel(): void {
    this.close().cancel();
  }

  dropped(): void {
    this.close().dropped();
  }

  private close(): RecordedCall {
    shared.unread.delete(this);
    this.signal?.removeEventListener("abort", this);
    return this.call;
  }
}

/** Only what the application can read from refers to this, so it is collected once nothing more can be read. */
interface Handle {
  watch: Watch;
}

const abandoned = new FinalizationRegistry<Watch>((watch) => watch.dropped());

function handleOf(call: RecordedCall, signal: AbortSignal | undefined): Handle {
  const handle = { watch: new Watch(call, signal) };
  abandoned.register(handle, handle.watch);
  return handle;
}

function watchIterator<Iterator extends object>(iterator: Iterator, handle: Handle): Iterator {
  patch(iterator, "next", (next, args) => handle.watch.read(handle.watch.within(() => next(...args))));
  for (const leave of ["return", "throw"]) {
    patch(iterator, leave, (original, args) => {
      handle.watch.cancel();
      return original(...args);
    });
  }
  return iterator;
}

/** Which of the two ways in calls the other, if either does, differs between clients and their versions. A second iterator
 * only throws that the stream is consumed, which says nothing about the call. */
function watchFirstIterator(stream: object, handle: Handle): void {
  let taken = false;
  for (const name of ["iterator", Symbol.asyncIterator])
    patch(stream, name, (original: Method, args) => {
      const iterator = original(...args) as object;
      if (!taken) safely(() => watchIterator(iterator, handle));
      taken = true;
      return iterator;
    });
}

/** Observes a client's stream in place, so that the application holds the very object that the client made. */
export function watchStream(stream: unknown, call: RecordedCall): void {
  if (!isObject(stream) || !(Symbol.asyncIterator in stream)) {
    call.succeed(stream);
    return;
  }
  const handle = handleOf(call, stream.controller instanceof AbortController ? stream.controller.signal : call.signal);
  if (typeof stream.next === "function") watchIterator(stream, handle);
  else watchFirstIterator(stream, handle);
}

/** The same chunks, read from the source only when they are asked for. */
export function relay<Chunk>(
  source: Pick<ReadableStreamDefaultReader<Chunk>, "read" | "cancel">,
): ReadableStream<Chunk> {
  let cancelled = false;
  return new ReadableStream<Chunk>(
    {
      async pull(controller): Promise<void> {
        const step = await source.read();
        if (cancelled) return;
        if (step.done) controller.close();
        else controller.enqueue(step.value);
      },
      cancel(reason): Promise<void> {
        cancelled = true;
        return source.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}

export function watchedReadable<Chunk>(source: ReadableStream<Chunk>, call: RecordedCall): ReadableStream<Chunk> {
  const handle = handleOf(call, call.signal);
  const reader = source.getReader();
  return relay({
    read: () => handle.watch.read(reader.read()),
    cancel(reason): Promise<void> {
      handle.watch.cancel();
      return reader.cancel(reason);
    },
  });
}
