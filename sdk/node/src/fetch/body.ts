// A response's body is watched in place, so the application holds the very Response and stream that fetch made.
// Node's text() and json() reach the stream through these same methods.
import { Readable } from "node:stream";
import { type Method, patch } from "../clients/patch";
import { relay } from "../streams";
import { safely } from "../warn";

type Step = IteratorResult<unknown> | ReadableStreamReadResult<unknown>;

export interface BodyObserver {
  bytes(chunk: Uint8Array): void;
  ended(): void;
  broke(error: unknown): void;
  cancelled(): void;
  /** A reader let go of the stream. Another may follow. */
  released(): void;
  /** The stream was garbage-collected. */
  dropped(): void;
}

/** Only the body's streams refer to this, so it is collected once nothing more can be read. */
interface Body {
  observer: BodyObserver;
  /** How far the foremost branch has read. */
  seen: number;
  /** Branches that are not cancelled. A clone adds one. */
  branches: number;
}

const abandoned = new FinalizationRegistry<BodyObserver>((observer) => safely(() => observer.dropped()));

/** For each watched stream, how to follow the two that take its place when it is split. */
const splitters = new WeakMap<object, (branches: unknown[]) => void>();

function watchBranch(stream: ReadableStream, body: Body, start: number): void {
  let position = start;
  let isCancelled = false;

  function see({ done, value }: Step): void {
    if (ArrayBuffer.isView(value)) {
      position += value.byteLength;
      const unseen = position - body.seen;
      if (unseen > 0) {
        body.seen = position;
        body.observer.bytes(new Uint8Array(value.buffer, value.byteOffset + value.byteLength - unseen, unseen));
      }
    }
    if (done && !isCancelled) body.observer.ended();
  }

  /** A read can also fail for being misused, which says nothing of the response. */
  const onError = (error: unknown): never => {
    if (!/^ERR_INVALID_/.test(String(Object(error).code))) safely(() => body.observer.broke(error));
    throw error;
  };
  const onStep = (step: Step): Step => {
    safely(() => see(step));
    return step;
  };
  const read = (original: Method, args: unknown[]): unknown =>
    (original(...args) as Promise<Step>).then(onStep, onError);

  function cancel(original: Method, args: unknown[]): unknown {
    // Node does this itself for a response that was never read.
    const how = args[0] === "Response object has been garbage collected" ? "dropped" : "cancelled";
    if (!isCancelled && --body.branches === 0) safely(() => body.observer[how]());
    isCancelled = true;
    return original(...args);
  }

  patch(stream, "cancel", (original, args) => (stream.locked ? original(...args) : cancel(original, args)));
  patch(stream, "getReader", (getReader, args) => {
    const reader = getReader(...args);
    let isReleased = false;
    patch(reader, "read", read);
    patch(reader, "cancel", (original, given) => (isReleased ? original(...given) : cancel(original, given)));
    patch(reader, "releaseLock", (releaseLock) => {
      releaseLock();
      isReleased = true;
      safely(() => body.observer.released());
    });
    return reader;
  });
  for (const name of ["values", Symbol.asyncIterator]) {
    patch(stream, name, (values, args) => {
      const iterator = values(...args);
      patch(iterator, "next", read);
      if (!Object(args[0]).preventCancel) patch(iterator, "return", cancel);
      return iterator;
    });
  }
  // A pipe reads behind these methods' backs, so it is given a stream that reads through them.
  for (const name of ["pipeTo", "pipeThrough"] as const) {
    patch(stream, name, (original, args) => {
      const destination: unknown = name === "pipeTo" ? args[0] : Object(args[0]).writable;
      if (stream.locked || !(destination instanceof WritableStream) || destination.locked) return original(...args);
      const reader = stream.getReader();
      const piped = relay(reader).pipeTo(destination, args[1] as StreamPipeOptions);
      const released = piped.finally(() => reader.releaseLock());
      if (name === "pipeTo") return released;
      released.catch(() => {});
      return Object(args[0]).readable;
    });
  }
  function split(branches: unknown[]): void {
    body.branches++;
    for (const branch of branches) watchBranch(branch as ReadableStream, body, position);
  }
  splitters.set(stream, split);
  patch(stream, "tee", (tee) => {
    const branches = tee() as unknown[];
    safely(() => split(branches));
    return branches;
  });
}

/** Node 26 splits the stream for a clone without its `tee`. */
function watchClones(response: Response): void {
  patch(response, "clone", (clone) => {
    const before = response.body;
    const copy = clone() as Response;
    safely(() => {
      if (before && response.body && !splitters.has(response.body)) splitters.get(before)?.([response.body, copy.body]);
      watchClones(copy);
    });
    return copy;
  });
}

/** From Node 24 on, this too reads behind a stream's back. */
export function watchNodeStreams(): void {
  Readable.fromWeb = new Proxy(Readable.fromWeb, {
    apply(fromWeb, self, [source, ...rest]): unknown {
      const isWatched = splitters.has(source) && !source.locked;
      return Reflect.apply(fromWeb, self, [isWatched ? relay(source.getReader()) : source, ...rest]);
    },
  });
}

/** Tells the observer of each byte once, as the application reads it. */
export function watchBody(response: Response, observer: BodyObserver): void {
  const stream = response.body;
  if (!(stream instanceof ReadableStream)) {
    observer.dropped();
    return;
  }
  watchClones(response);
  const body = { observer, seen: 0, branches: 1 };
  abandoned.register(body, observer);
  watchBranch(stream, body, 0);
}
