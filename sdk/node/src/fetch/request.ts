import { asObject, isObject, type Json } from "../../../../lib/base/values";
import type { Target } from "../attributes";
import { providerAt, serverOf } from "../clients/hosts";
import { pathOf, type Route, requestTo, routeAt } from "./routes";

type Input = Parameters<typeof fetch>[0];

/** A POST to a known path, as it was handed to `fetch`. */
export interface Post {
  url: string;
  path: string;
  route: Route;
  headers: unknown;
  signal: AbortSignal | undefined;
  /** It came as a `Request`, which has its own copies of the headers and the signal. */
  isRequest: boolean;
  /** A `Request` gives its body only by a promise. A stream's is out of sight, since it can be read just once. */
  text: string | Promise<string>;
}

/** One try at a call to a model. */
export interface Try extends Post {
  text: string;
  body: Json;
  target: Target;
  /** The tries before this one, where the client says. */
  retries: number | undefined;
}

/** Also one from the `undici` package. */
const isRequest = (input: Input): input is Request => isObject(input) && "clone" in input;

function textOf(input: Input, body: unknown): Post["text"] {
  if (typeof body === "string") return body;
  if (body instanceof Uint8Array || body instanceof ArrayBuffer) return new TextDecoder().decode(body);
  const unread = body instanceof Blob ? body : body == null && isRequest(input) && !input.bodyUsed && input.clone();
  return unread ? unread.text().catch(() => "") : "";
}

export function postOf(input: Input, init: RequestInit | undefined): Post | undefined {
  const request = isRequest(input) ? input : undefined;
  if (String(init?.method ?? request?.method).toUpperCase() !== "POST") return undefined;
  const url = request?.url ?? String(input);
  const path = pathOf(url);
  const route = routeAt(path);
  const headers = init?.headers ?? request?.headers;
  if (!route || (route.provider === "ollama" && !goesToOllama(url, headers))) return undefined;
  const signal = (init?.signal === undefined ? request?.signal : init.signal) ?? undefined;
  return { url, path, route, headers, signal, isRequest: request !== undefined, text: textOf(input, init?.body) };
}

/** An iterator of headers is left unread, since `fetch` needs it. */
function headerOf(headers: unknown, name: string): string | undefined {
  if (isObject(headers) && typeof headers.get === "function") return headers.get(name) ?? undefined;
  const pairs: unknown[][] = Array.isArray(headers) ? headers : Object.entries(headers ?? {});
  return pairs.find(([key]) => String(key).toLowerCase() === name)?.[1]?.toString();
}

/** Many applications have an `/api/chat` of their own, which takes a model and messages too. */
function goesToOllama(url: string, headers: unknown): boolean {
  return providerAt(serverOf(url)) === "ollama" || Boolean(headerOf(headers, "user-agent")?.startsWith("ollama-"));
}

function clientOf(headers: unknown): Target["client"] {
  const agent = headerOf(headers, "user-agent") ?? "";
  if (/\bai-sdk[/-]/.test(agent)) return "ai-sdk";
  if (agent.includes("google-genai")) return "google-genai";
  if (headerOf(headers, "x-stainless-lang") === undefined) return "fetch";
  return headerOf(headers, "anthropic-version") === undefined ? "openai" : "anthropic";
}

export function tryOf(post: Post, text: string): Try | undefined {
  const { url, path, route, headers } = post;
  const body = requestTo(route, path, asObject(text));
  if (!body) return undefined;
  const server = serverOf(url);
  const target = { client: clientOf(headers), provider: providerAt(server) ?? route.provider, ...server };
  const retries = Number.parseInt(headerOf(headers, "x-stainless-retry-count") ?? "", 10);
  return { ...post, text, body, target, retries: retries >= 0 ? retries : undefined };
}
