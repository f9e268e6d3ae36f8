import { isObject } from "../../../../lib/base/values";
import type { RecordedCall } from "../call";
import { watchStream } from "../streams";
import { safely } from "../warn";
import { type Method, patch } from "./patch";

function receive(call: RecordedCall, data: unknown): void {
  safely(() => (call.stream ? watchStream(data, call) : call.succeed(data)));
}

/** The same value or error, after the call has seen it. */
function watchPromise(promise: PromiseLike<unknown>, call: RecordedCall, see = receive): PromiseLike<unknown> {
  return promise.then(
    (data) => {
      see(call, data);
      return data;
    },
    (error) => {
      call.fail(error);
      throw error;
    },
  );
}

const handedOver = new WeakMap<object, (parsed: PromiseLike<unknown>) => PromiseLike<unknown>>();
const patchedClasses = new WeakSet<object>();

/**
 * Anthropic's threads and tool runner take the response out of the promise and parse it in a new one, which only a hook
 * on the class can see. The hook does nothing to responses other than those handed over here.
 */
function watchHandover(promise: object, call: RecordedCall, see: typeof receive): void {
  patch(promise, "_responseProps", (responseProps) =>
    watchPromise(responseProps() as PromiseLike<unknown>, call, (_, props) => {
      const inherited = Object.getPrototypeOf(promise);
      if (isObject(props)) handedOver.set(props, (parsed) => watchPromise(parsed, call, see));
      if (patchedClasses.has(inherited)) return;
      patchedClasses.add(inherited);
      patch(inherited, "parseResponseTraced", (parse, args) => {
        const parsed = parse(...args) as PromiseLike<unknown>;
        return handedOver.get(args[0] as object)?.(parsed) ?? parsed;
      });
    }),
  );
}

/**
 * OpenAI's and Anthropic's promise reads the body only once it is awaited, and hands it over unread for asResponse().
 * So this never awaits it, and follows whichever way the application takes.
 */
function watchApiPromise(promise: object, call: RecordedCall, state = { parsing: false, received: false }): void {
  let parsed: PromiseLike<unknown> | undefined;
  const receiveOnce = (_: RecordedCall, data: unknown): void => {
    if (!state.received) receive(call, data);
    state.received = true;
  };
  patch(promise, "parse", (parse) => {
    if (!state.parsing) call.claimed();
    state.parsing = true;
    parsed ??= watchPromise(call.run(parse) as PromiseLike<unknown>, call, receiveOnce);
    return parsed;
  });
  patch(promise, "asResponse", (asResponse) =>
    watchPromise(asResponse() as PromiseLike<unknown>, call, () => state.parsing || call.unseen()),
  );
  watchHandover(promise, call, receiveOnce);
  // This is how the parse() helpers add their step, which throws on a cut-off: the reply is seen before it.
  patch(promise, "_thenUnwrap", (thenUnwrap, [transform, ...rest]) => {
    const seeFirst: Method = (data, ...more) => {
      receiveOnce(call, data);
      return (transform as Method)(data, ...more);
    };
    const derived = thenUnwrap(seeFirst, ...rest) as object;
    watchApiPromise(derived, call, state);
    return derived;
  });
}

/** Makes the request inside the call's span, and gives back what the client returned. */
export function observe(call: RecordedCall | undefined, request: () => unknown): unknown {
  if (!call) return request();
  const result = call.run(request);
  if (!isObject(result) || typeof result.then !== "function") {
    receive(call, result);
  } else if (typeof result.parse === "function" && typeof result.asResponse === "function") {
    safely(() => watchApiPromise(result, call));
  } else if (result.constructor === Promise && Object.keys(result).length === 0) {
    return watchPromise(result as unknown as Promise<unknown>, call);
  } else {
    // Another library's stand-in for the client's promise. It may carry helpers, so it has to be the one returned.
    (result as unknown as PromiseLike<unknown>).then(
      (data) => receive(call, data),
      (error) => call.fail(error),
    );
  }
  return result;
}
