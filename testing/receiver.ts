import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  // biome-ignore lint/suspicious/noExplicitAny: each channel sends its own shape
  json: any;
}

export interface Receiver extends AsyncDisposable {
  url: string;
  received: Received[];
  /** How the next requests are answered, in order. After them, the answer is 200. */
  answers: ((response: ServerResponse) => void)[];
}

export function answer(status: number, headers: Record<string, string> = {}, body = ""): Receiver["answers"][number] {
  return (response) => response.writeHead(status, headers).end(body);
}

/** An HTTP server on loopback that stands where a channel's service would. */
export async function startReceiver(): Promise<Receiver> {
  const received: Received[] = [];
  const answers: Receiver["answers"] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    received.push({ path: request.url ?? "", headers: request.headers, body, json: JSON.parse(body) });
    (answers.shift() ?? answer(200))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook/secret-path`,
    received,
    answers,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
    },
  };
}
