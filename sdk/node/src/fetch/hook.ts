import { context } from "@opentelemetry/api";
import { RecordedCall } from "../call";
import { safely } from "../warn";
import { Exchange } from "./exchange";
import { type Post, postOf } from "./request";

function watch(post: Post, send: () => Promise<Response>): Promise<Response> {
  const { text } = post;
  let exchange: Exchange | undefined;
  let hasBegun = false;
  const begin = (body: string): Exchange | undefined => {
    if (!hasBegun) exchange = safely(() => Exchange.begin(post, body));
    hasBegun = true;
    return exchange;
  };
  // The request does not wait for its body to be read, and nor does the response.
  if (typeof text === "string") begin(text);
  else void text.then(begin);
  // Inside the span, so that the span of any HTTP instrumentation is its child.
  const sent = exchange ? context.with(exchange.call.context, send) : send();
  return Promise.resolve(sent).then(
    (response) => {
      safely(() => begin("")?.responded(response));
      return response;
    },
    (error) => {
      safely(() => begin("")?.broke(error));
      throw error;
    },
  );
}

/** The same `fetch`, which also records each call to a model that `wrap` or the middleware isn't recording already. */
export function watchedFetch(original: typeof fetch): typeof fetch {
  return new Proxy(original, {
    apply(_, self, args: Parameters<typeof fetch>): Promise<Response> {
      const send = (): Promise<Response> => Reflect.apply(original, self, args);
      const post = safely(() => (RecordedCall.current() ? undefined : postOf(args[0], args[1])));
      return post ? watch(post, send) : send();
    },
  });
}
