import { type ServerResponse, STATUS_CODES } from "node:http";

/** For what is answered in front of Next. */
export function sendProblem(response: ServerResponse, status: number, detail: string): void {
  response.writeHead(status, { "content-type": "application/problem+json" });
  response.end(JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail }));
}
