import type { IncomingMessage, ServerResponse } from "node:http";
import { asObject } from "@/lib/base/values";
import { CONTENT_TYPES, encodeExportReply } from "@/lib/otlp/encode-reply";
import { MAX_RECORD_BYTES } from "@/lib/otlp/limits";
import { bodyOf, encodingOf, isOtlpPath, signalAt } from "../ingest/otlp-request";
import { Collector } from "./collector";
import type { Director } from "./director";
import { DUMMY_KEY } from "./environment";
import { apiAt, type Loopback, sendAnswer, sendJson, serveOnLoopback } from "./provider/stand-in";
import { readRequest } from "./request";
import { sideReply } from "./side-calls";

/** What the command's requests told, besides their prompts. */
export interface Visitor {
  language?: "python" | "node";
  /** A key other than the dummy arrived. */
  hasOwnKey: boolean;
  /** Requests that the stand-in has no answer for, as method and path. */
  unknown: Set<string>;
}

export interface Stage extends Loopback {
  collector: Collector;
  visitor: Visitor;
  /** Aborts at the first request past the limit, which gets no answer. */
  exhausted: AbortSignal;
}

function noteClient(visitor: Visitor, { headers }: IncomingMessage): void {
  const client = `${headers["x-stainless-lang"]} ${headers["user-agent"]}`;
  visitor.language ??= /python/i.test(client) ? "python" : /\bjs\b|node|undici/i.test(client) ? "node" : undefined;
  const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers["api-key"] ?? headers.authorization;
  if (key && !key.includes(DUMMY_KEY)) visitor.hasOwnKey = true;
}

async function readWhole(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bodyOf(request)) {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) throw new Error("The body is too large.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** One run's server: the providers and the OTLP endpoint, on one port. */
export async function openStage(director: Director, maxRequests: number): Promise<Stage> {
  const collector = new Collector();
  const visitor: Visitor = { hasOwnKey: false, unknown: new Set() };
  const exhausted = new AbortController();

  function collect(request: IncomingMessage, response: ServerResponse, pathname: string, body: Buffer): void {
    const [signal, encoding = "protobuf"] = [signalAt(pathname), encodingOf(request)];
    if (signal) collector.accept(signal, encoding, body);
    response
      .writeHead(200, { "content-type": CONTENT_TYPES[encoding] })
      .end(encodeExportReply("traces", encoding, 0, ""));
  }

  function provide(request: IncomingMessage, response: ServerResponse, pathname: string, sent: Buffer): void {
    const body = asObject(sent.toString());
    const side = sideReply(pathname, body);
    const api = request.method === "POST" ? apiAt(pathname) : undefined;
    if (side) sendJson(response, 200, side);
    else if (!api) {
      visitor.unknown.add(`${request.method} ${pathname}`);
      sendJson(response, 404, { error: { message: `lastword drill has no stand-in for ${pathname}` } });
    } else if (director.exchanges.length >= maxRequests) exhausted.abort();
    else {
      noteClient(visitor, request);
      sendAnswer(response, director.answer(readRequest(api, pathname, body)));
    }
  }

  const server = await serveOnLoopback(async (request, response) => {
    const { pathname } = new URL((request.url ?? "").replace(/^\/+/, "/"), "http://localhost");
    try {
      (isOtlpPath(pathname) ? collect : provide)(request, response, pathname, await readWhole(request));
    } catch {
      // A broken connection would make exporters try again.
      sendJson(response, 400, { error: { message: "lastword drill could not read this request" } });
    }
  });
  return { ...server, collector, visitor, exhausted: exhausted.signal };
}
