import { asObject, isObject, type Json } from "../../../lib/base/values";
import { patchGoogle } from "./clients/google";
import { patch } from "./clients/patch";
import { patchAnthropic, patchOpenAi } from "./clients/stainless";

export interface WrapOptions {
  /** The provider's name in Lastword, for a compatible server or gateway that isn't known by its address. */
  provider?: string;
}

/** Shared by every copy of this package in the process. */
const WRAPPED = Symbol.for("lastword-sdk.wrapped");

function patcherOf(client: Json): typeof patchOpenAi | undefined {
  if (asObject(asObject(client.chat).completions).create) return patchOpenAi;
  if (asObject(client.messages).create) return patchAnthropic;
  return asObject(client.models).generateContentInternal ? patchGoogle : undefined;
}

/**
 * Records every completion that a client of `openai`, `@anthropic-ai/sdk` or `@google/genai` requests.
 * It returns the same client, and wrapping it again does nothing.
 */
export function wrap<Client extends object>(client: Client, options: WrapOptions = {}): Client {
  const patchClient = isObject(client) ? patcherOf(client) : undefined;
  if (!patchClient) {
    throw new TypeError(
      "wrap() takes a client made with new OpenAI(), new Anthropic() or new GoogleGenAI(). For the AI SDK, use lastwordMiddleware().",
    );
  }
  if (WRAPPED in client) return client;
  Object.defineProperty(client, WRAPPED, { value: true });
  patchClient(client as Json, options.provider);
  patch(client, "withOptions", (withOptions, args) => wrap(withOptions(...args) as object, options));
  return client;
}
