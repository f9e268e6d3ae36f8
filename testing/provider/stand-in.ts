import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WIRES } from "./wire";
import { type Ending, type Rejection, SECRET, type Wire } from "./wire/wire";

export const RETRY_AFTER_MS = 20;

/** `silence` sends nothing, and `hang` never finishes. The other three break a stream off before its finish. */
export type Fault = "silence" | "hang" | "no_finish" | "reset" | "error_event";
export type ScriptedTurn = Ending | Rejection | Fault;

/** A prompt that tells the stand-in how to answer each request that holds it. The last turn repeats. */
export function script(id: string, ...turns: ScriptedTurn[]): string {
  return `${SECRET} script:${id}:${turns.join(",")};`;
}

export interface StandIn {
  url: string;
  /** The bodies of the requests that held the script with this id. */
  requests(id: string): Record<string, unknown>[];
  close(): void;
}

function send(response: ServerResponse, status: number, body: object, headers: object = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function stream(response: ServerResponse, wire: Wire, turn: ScriptedTurn, id: string): void {
  const frame = (event: object | string): string => {
    if (typeof event === "string") return `data: ${event}\n\n`;
    const name = wire.eventName ? `event: ${Reflect.get(event, wire.eventName)}\n` : "";
    return `${name}data: ${JSON.stringify(event)}\n\n`;
  };
  const { body, finish } = wire.events(turn in wire.words ? (turn as Ending) : "stop", id);
  response.writeHead(200, { "content-type": "text/event-stream" }).write(body.map(frame).join(""));
  if (turn === "no_finish") response.end();
  else if (turn === "error_event") response.end(frame(wire.errorEvent));
  else if (turn in wire.words) response.end(finish.map(frame).join(""));
}

/** The id of the requests that hold no script. */
export const UNSCRIPTED = "unscripted";

/** A loopback server that speaks each provider's API, and ends each call as its prompt's script says, else as `fallback`. */
export async function startStandIn(fallback?: ScriptedTurn): Promise<StandIn> {
  const arrivals = new EventEmitter();
  const requests = new Map<string, Record<string, unknown>[]>();
  const toReset = new Map<string, ServerResponse>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    // A reset throws away what the client has not read yet, so the client says when it has had its first chunk.
    if (path.startsWith("/reset/")) {
      toReset.get(path.slice("/reset/".length))?.socket?.resetAndDestroy();
      return void response.end();
    }
    // Lets a client cancel a call that is known to be under way.
    if (path.startsWith("/received/")) {
      const awaited = path.slice("/received/".length);
      if (!requests.has(awaited)) await once(arrivals, awaited);
      return void response.end();
    }
    const sent = await text(request);
    const wire = Object.values(WIRES).find((candidate) => candidate.path.test(path));
    const [, id = UNSCRIPTED, turns = fallback] = /script:([\w.-]+):([\w,]+);/.exec(sent) ?? [];
    if (!wire || !turns) return send(response, 418, { error: { message: `No script for ${path}` } });
    const body = JSON.parse(sent);
    const count = requests.set(id, [...(requests.get(id) ?? []), body]).get(id)?.length ?? 1;
    arrivals.emit(id);
    const turn = turns.split(",").slice(0, count).at(-1) as ScriptedTurn;
    const replyId = `${id}-${count}`;

    const rejection = wire.rejections[turn as Rejection];
    if (rejection)
      return send(response, ...rejection, turn === "rate_limit" ? { "retry-after-ms": RETRY_AFTER_MS } : {});
    if (turn === "silence") return;
    if (turn === "reset") toReset.set(id, response);
    if (body.stream || path.includes(":stream")) stream(response, wire, turn, replyId);
    else if (turn === "reset") response.socket?.resetAndDestroy();
    else if (turn !== "hang") send(response, 200, wire.reply(turn as Ending, replyId));
  }

  // A client that aborts while it sends makes the read fail.
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: (id) => requests.get(id) ?? [],
    close: () => server.close().closeAllConnections(),
  };
}
