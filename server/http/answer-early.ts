import type { ServerResponse } from "node:http";
import { finished } from "node:stream";

/**
 * Sends the whole answer now, and ends it once the rest of the request has been discarded. Ending closes a connection
 * that is not kept alive, such as nginx's, and a sender that is still writing would see a reset and not the answer.
 */
export function answerEarly(response: ServerResponse, status: number, type: string, body: Uint8Array): void {
  response.writeHead(status, { "content-type": type, "content-length": body.length }).write(body);
  finished(response.req.unpipe().resume(), () => response.end());
}
