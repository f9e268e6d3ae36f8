import { classOf } from "../errors";

const MAX_FRAMES = 64;
const OWN_DEADLINE = /at Timeout\.(?:_onTimeout|<anonymous>) \(node:internal\/abort_controller/;

function callers(above: (...args: never[]) => unknown): string[] {
  const trace = { stack: "" };
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", MAX_FRAMES);
  Error.captureStackTrace(trace, above);
  Reflect.set(Error, "stackTraceLimit", limit);
  return String(trace.stack).split("\n").slice(1);
}

/** Made by `AbortSignal.any`. */
function isJoined(signal: AbortSignal): boolean {
  return Reflect.ownKeys(signal).some((key) => String(key) === "Symbol(kComposite)" && Reflect.get(signal, key));
}

/**
 * Whether the abort that `listener` is hearing of comes from a deadline. The providers' clients abort with a signal of
 * their own and no reason, for their timeout and for the caller's Stop alike, so only the stack tells which it was.
 */
export function isDeadline(signal: AbortSignal, listener: () => void, isClientsSignal: boolean): boolean {
  if (classOf(signal.reason) === "TimeoutError") return true;
  const frames = callers(listener);
  if (frames.some((frame) => OWN_DEADLINE.test(frame))) return true;
  if (!isClientsSignal || !frames.some((frame) => frame.includes("node:internal/timers"))) return false;
  // The client's timer aborts the signal directly, and the caller's by way of the client's listener.
  if (frames.filter((frame) => /\babortSignal \(node:/.test(frame)).length !== 1) return false;
  // openai 7 joins the two signals instead, and then only the timer's file tells.
  return !isJoined(signal) || frames.some((frame) => /[\\/]openai[\\/]client\./.test(frame));
}
