import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Job } from "../case";

const SOON_MS = 50;
/** Below this are the ticks of fetch's own clock. */
const LEAST_WAIT_MS = 500;
const HTTP2_STREAMS = "http2.client.stream.created";

/** Makes the job's own timeout pass soon, and the waits between tries at once. Gives the way back. */
export function shortenWaits({ timeout, hurry }: Job): () => void {
  const [wait, signalAfter] = [setTimeout, AbortSignal.timeout];
  function shortened(ms: number): number {
    if (ms === timeout * 1000) return SOON_MS;
    // Every other timeout is of whole minutes.
    return hurry && ms >= LEAST_WAIT_MS && ms % 60_000 !== 0 ? 1 : ms;
  }
  function onStream({ stream }): void {
    const own = stream.setTimeout.bind(stream);
    stream.setTimeout = (ms, ...rest) => own(shortened(ms), ...rest);
  }
  globalThis.setTimeout = (act, ms, ...rest) => wait(act, shortened(ms), ...rest);
  AbortSignal.timeout = (ms) => signalAfter.call(AbortSignal, shortened(ms));
  subscribe(HTTP2_STREAMS, onStream);
  return () => {
    [globalThis.setTimeout, AbortSignal.timeout] = [wait, signalAfter];
    unsubscribe(HTTP2_STREAMS, onStream);
  };
}
