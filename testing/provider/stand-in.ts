// The drill's stand-in, steered by a script in each prompt, and with the controls that only tests need.
import { EventEmitter, once } from "node:events";
import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import {
  answerOn,
  asksForStream,
  type Loopback,
  sendJson,
  serveOnLoopback,
  type Turn,
} from "../../server/drill/provider/stand-in";
import { WIRES } from "../../server/drill/provider/wire";
import { BEDROCK_WIRES } from "./bedrock";
import { SAID, SECRET } from "./content";

/** `silence` sends nothing, and `reset` breaks the connection. */
export type ScriptedTurn = Turn | "silence" | "reset";

/** A prompt that tells the stand-in how to answer each request that holds it. The last turn repeats. */
export function script(id: string, ...turns: ScriptedTurn[]): string {
  return `${SECRET} script:${id}:${turns.join(",")};`;
}

export interface StandIn extends Loopback {
  /** The bodies of the requests that held the script with this id. */
  requests(id: string): Record<string, unknown>[];
}

/** The id of the requests that hold no script. */
export const UNSCRIPTED = "unscripted";

/** A loopback server that speaks each provider's API, and ends each call as its prompt's script says, else as `fallback`. */
export async function startStandIn(fallback?: ScriptedTurn): Promise<StandIn> {
  const arrivals = new EventEmitter();
  const requests = new Map<string, Record<string, unknown>[]>();
  const toReset = new Map<string, ServerResponse>();

  const server = await serveOnLoopback(async (request, response) => {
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
    const wire = Object.values({ ...WIRES, ...BEDROCK_WIRES }).find((one) => one.path.test(path));
    const [, id = UNSCRIPTED, turns = fallback] = /script:([\w.-]+):([\w,]+);/.exec(sent) ?? [];
    if (!wire || !turns) return sendJson(response, 418, { error: { message: `No script for ${path}` } });
    const body = JSON.parse(sent);
    const count = requests.set(id, [...(requests.get(id) ?? []), body]).get(id)?.length ?? 1;
    arrivals.emit(id);
    const turn = turns.split(",").slice(0, count).at(-1) as ScriptedTurn;
    const streamed = asksForStream(path, body);

    if (turn === "silence") return;
    if (turn === "reset" && !streamed) return void response.socket?.resetAndDestroy();
    if (turn === "reset") toReset.set(id, response);
    answerOn(wire, response, { streamed, turn: turn === "reset" ? "hang" : turn, id: `${id}-${count}`, said: SAID });
  });
  return { ...server, requests: (id) => requests.get(id) ?? [] };
}
