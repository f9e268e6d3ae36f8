// OpenAI's and Anthropic's clients come from one generator, Stainless, and are built alike.
import { createContextKey, type Span } from "@opentelemetry/api";
import { asObject, asText, type Json } from "../../../../lib/base/values";
import type { Target } from "../attributes";
import { RecordedCall } from "../call";
import { activeContext, runIn } from "../context";
import { anthropic } from "../formats/anthropic";
import type { Format } from "../formats/format";
import { openAiChat, openAiCompletions } from "../formats/openai-chat";
import { openAiResponses } from "../formats/openai-responses";
import { providerAt, serverOf } from "./hosts";
import { patch } from "./patch";
import { observe } from "./results";

const HELPER_SIGNAL = createContextKey("lastword.helper_signal");

/** Every helper (stream, parse, runTools, toolRunner) makes its requests through `create`. */
function patchResource(resource: unknown, format: Format, target: Target): void {
  patch(resource, "create", (create, args) => {
    const [body, options] = args;
    const { signal, __span: started } = asObject(options);
    const helperSignal = activeContext().getValue(HELPER_SIGNAL);
    const within = asObject(started).span as Span | undefined;
    const stream = Boolean(asObject(body).stream);
    const call = RecordedCall.start({ target, format, body, stream, signal, helperSignal, within });
    return observe(call, () => create(...args));
  });
  // A helper aborts with a signal of its own, which loses the reason: a deadline would look like a user's Stop.
  for (const helper of ["stream", "runTools"]) {
    patch(resource, helper, (original, args) => {
      const { signal } = asObject(args[1]);
      return runIn(activeContext().setValue(HELPER_SIGNAL, signal), () => original(...args));
    });
  }
}

/** The client retries inside one call. Its fetch is left alone, since the client behaves differently with another. */
function patchRetries(client: Json): void {
  patch(client, "makeRequest", (makeRequest, args) => {
    const call = RecordedCall.current();
    const response = makeRequest(...args) as Promise<unknown>;
    if (!call) return response;
    call.trying();
    return response.finally(() => call.responded());
  });
  patch(client, "retryRequest", (retryRequest, args) => {
    RecordedCall.current()?.refused(args.find((arg) => typeof asObject(arg).get === "function"));
    return retryRequest(...args);
  });
}

export function patchOpenAi(client: Json, provider: string | undefined): void {
  const server = serverOf(client.baseURL);
  const fallback = client.apiVersion === undefined ? "openai" : "azure.ai.openai";
  const target: Target = { client: "openai", provider: provider ?? providerAt(server) ?? fallback, ...server };
  patchResource(asObject(client.chat).completions, openAiChat, target);
  patchResource(client.completions, openAiCompletions, target);
  patchResource(client.responses, openAiResponses, target);
  patchResource(asObject(client.beta).responses, openAiResponses, target);
  patchRetries(client);
}

export function patchAnthropic(client: Json, provider: string | undefined): void {
  const server = serverOf(client.baseURL);
  const name = provider ?? asText(client._genAIProviderName) ?? "anthropic";
  const target: Target = { client: "anthropic", provider: name, ...server };
  patchResource(client.messages, anthropic, target);
  patchResource(asObject(client.beta).messages, anthropic, target);
  patchRetries(client);
}
