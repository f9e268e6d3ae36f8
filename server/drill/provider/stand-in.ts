import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { WIRES, type WireApi } from "./wire";
import type { Content, Ending, Rejection, Wire } from "./wire/wire";

/** Short, so that clients' own retries take no time. */
export const RETRY_AFTER_MS = 20;

/** `hang` never finishes. The other two break a stream off before its finish. */
export type Turn = Ending | Rejection | "hang" | "no_finish" | "error_event";

/** How to answer one request. */
export interface Answer {
  api: WireApi;
  streamed: boolean;
  turn: Turn;
  id: string;
  said: Content;
}

export function apiAt(path: string): WireApi | undefined {
  return (Object.keys(WIRES) as WireApi[]).find((api) => WIRES[api].path.test(path));
}

export const asksForStream = (path: string, body: Record<string, unknown>): boolean =>
  Boolean(body.stream) || /:stream|-stream$/.test(path);

export function sendJson(response: ServerResponse, status: number, body: object, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function withNote(error: object, { note }: Content): object {
  return JSON.parse(JSON.stringify(error), (key, value) => (key === "message" ? `${value} (${note})` : value));
}

function stream(response: ServerResponse, wire: Wire, { turn, id, said }: Omit<Answer, "api">): void {
  const frame = (event: object | string): Buffer => {
    if (typeof event === "string") return Buffer.from(`data: ${event}\n\n`);
    if (wire.framing) return wire.framing.frame(event);
    const name = wire.eventName ? `event: ${Reflect.get(event, wire.eventName)}\n` : "";
    return Buffer.from(`${name}data: ${JSON.stringify(event)}\n\n`);
  };
  const { body, finish } = wire.events(turn in wire.words ? (turn as Ending) : "stop", id, said);
  response
    .writeHead(200, { "content-type": wire.framing?.contentType ?? "text/event-stream" })
    .write(Buffer.concat(body.map(frame)));
  if (turn === "no_finish") response.end();
  else if (turn === "error_event") response.end(frame(withNote(wire.errorEvent, said)));
  else if (turn in wire.words) response.end(Buffer.concat(finish.map(frame)));
}

/** Answers a request as its provider would. */
export function sendAnswer(response: ServerResponse, answer: Answer): void {
  answerOn(WIRES[answer.api], response, answer);
}

export function answerOn(wire: Wire, response: ServerResponse, answer: Omit<Answer, "api">): void {
  const { turn, id, said } = answer;
  const rejection = wire.rejections[turn as Rejection];
  if (rejection) {
    const headers = turn === "rate_limit" ? { "retry-after-ms": RETRY_AFTER_MS } : {};
    sendJson(response, rejection[0], withNote(rejection[1], said), { ...headers, ...rejection[2] });
  } else if (answer.streamed) stream(response, wire, answer);
  else if (turn !== "hang") sendJson(response, 200, wire.reply(turn as Ending, id, said));
}

export interface Loopback {
  url: string;
  close(): void;
}

/** Serves on a free port of loopback. */
export async function serveOnLoopback(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): Promise<Loopback> {
  // A client that aborts while it sends makes the read fail.
  const listener: RequestListener = (request, response) =>
    void handle(request, response).catch(() => response.destroy());
  const server = createServer(listener);
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
