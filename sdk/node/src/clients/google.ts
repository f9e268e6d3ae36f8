import { asObject, isObject, type Json } from "../../../../lib/base/values";
import type { Target } from "../attributes";
import { RecordedCall } from "../call";
import { gemini } from "../formats/gemini";
import { geminiInteractions } from "../formats/gemini-interactions";
import { safely } from "../warn";
import { serverOf } from "./hosts";
import { type Method, patch } from "./patch";
import { observe } from "./results";

const FETCH_ARGUMENT = 5;

/**
 * generateContent can run tools and call the model again, so the hooks are one level down, where each is one call.
 * Chats go through them too.
 */
const REQUESTS = [
  { single: "generateContentInternal", continued: "generateContentWithContinuation", stream: false },
  { single: "generateContentStreamInternal", continued: "generateContentStreamWithContinuation", stream: true },
];

function patchModels(models: Json, target: Target): void {
  for (const { single, continued, stream } of REQUESTS) {
    const traced = (original: Method, args: unknown[]): unknown => {
      const [body] = args;
      const signal = asObject(asObject(body).config).abortSignal;
      return observe(RecordedCall.start({ target, format: gemini, body, stream, signal }), () => original(...args));
    };
    // A long answer comes in parts that the client joins. They are one call, and none of them is a cut-off.
    const unobserved = Object.create(models, { [single]: { value: models[single] } });
    const joinParts = models[continued] as Method;
    patch(models, continued, (_, args) => traced((...given) => joinParts.apply(unobserved, given), args));
    patch(models, single, traced);
  }
}

async function countTry(call: RecordedCall, send: () => unknown): Promise<Response> {
  call.trying();
  try {
    const response = (await send()) as Response;
    if (!response.ok) call.refused(response.headers);
    return response;
  } catch (error) {
    call.refused();
    throw error;
  }
}

/** The client's retry loop is closed to us, apart from the fetch function that it is handed. */
function patchRetries(apiClient: Json): void {
  if (typeof apiClient.apiCall !== "function" || apiClient.apiCall.length !== FETCH_ARGUMENT + 1) return;
  patch(apiClient, "apiCall", (apiCall, args) => {
    const call = RecordedCall.current();
    if (!call) return apiCall(...args);
    const send = (args[FETCH_ARGUMENT] ?? fetch) as Method;
    const counted: Method = (...request) => countTry(call, () => send(...request));
    return apiCall(...Array.from({ length: FETCH_ARGUMENT }, (_, index) => args[index]), counted);
  });
}

const patched = new WeakSet<object>();

function once(part: unknown, patchPart: (part: Json) => void): void {
  if (!isObject(part) || patched.has(part)) return;
  patched.add(part);
  patchPart(part);
}

/** The Interactions API has an HTTP client of its own, made on first use. */
function patchInteractionRetries(resource: Json): void {
  patch(resource, "getClient", (getClient, args) => {
    const inner = getClient(...args);
    once(asObject(asObject(inner).interactions)._httpClient, (http) =>
      patch(http, "request", (request, given) => {
        const call = RecordedCall.current();
        return call ? countTry(call, () => request(...given)) : request(...given);
      }),
    );
    return inner;
  });
}

function patchInteractions(resource: Json, target: Target): void {
  patch(resource, "create", (create, args) => {
    const [body, options] = [asObject(args[0]), asObject(args[1])];
    const signal = options.signal ?? asObject(options.fetchOptions ?? options.fetch_options).signal;
    const call = RecordedCall.start({ target, format: geminiInteractions, body, stream: Boolean(body.stream), signal });
    return observe(call, () => create(...args));
  });
  patchInteractionRetries(resource);
}

/** The client makes this resource when it is first asked for, and so we wait for that too. */
function patchInteractionsLazily(client: Json, target: Target): void {
  const inherited = Object.getPrototypeOf(client);
  if (!("interactions" in inherited)) return;
  Object.defineProperty(client, "interactions", {
    configurable: true,
    get(): unknown {
      const resource = Reflect.get(inherited, "interactions", client);
      once(resource, (part) => patchInteractions(part, target));
      return resource;
    },
  });
}

export function patchGoogle(client: Json, provider: string | undefined): void {
  const apiClient = asObject(client.apiClient);
  const server = serverOf(safely(() => (apiClient.getBaseUrl as Method | undefined)?.call(apiClient)));
  const name = provider ?? (client.vertexai ? "gcp.vertex_ai" : "gcp.gemini");
  const target: Target = { client: "google-genai", provider: name, ...server };
  patchModels(asObject(client.models), target);
  patchInteractionsLazily(client, target);
  patchRetries(apiClient);
}
