import { once } from "node:events";
import http, { type IncomingMessage, STATUS_CODES } from "node:http";
import https from "node:https";
import { parseRetryAfter } from "@/lib/alerts/retry";
import { checkedRoute } from "./connect";
import { ProxyRefusal, proxyFor } from "./proxy";
import type { Network, SendResult } from "./sender";
import { tunnelRoute } from "./tunnel";

const MOST_REPLY_BYTES = 4096;

export interface PostResult {
  status: number;
  retryAfterMs?: number;
  /** Its beginning. */
  body: string;
}

async function readStart(response: IncomingMessage): Promise<string> {
  let body = "";
  for await (const chunk of response.setEncoding("utf8")) {
    body += chunk;
    if (body.length > MOST_REPLY_BYTES) break;
  }
  return body;
}

/** One request on a connection of its own. A redirect is a reply like any other, and is not followed. */
export async function postJson(
  address: string,
  body: string,
  network: Network,
  headers: Record<string, string> = {},
): Promise<PostResult> {
  const url = new URL(address);
  const proxy = proxyFor(url);
  const request = (url.protocol === "https:" ? https : http).request(url, {
    agent: false,
    ...(await (proxy ? tunnelRoute(url, proxy, network) : checkedRoute(url.hostname, network))),
    method: "POST",
    headers: { host: url.host, "content-type": "application/json", "user-agent": "Lastword", ...headers },
  });
  request.once("proxyConnect", ({ statusCode }: { statusCode: number }) => {
    // Else the proxy's answer would pass for the receiver's, and a refusal for a final one.
    if (statusCode !== 200)
      request.emit("error", new ProxyRefusal(`The proxy refused the connection (HTTP ${statusCode})`));
  });
  // Once there is a status or a first error, a later failure changes nothing.
  request.on("error", () => {});
  const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
  return {
    status: response.statusCode ?? 0,
    retryAfterMs: parseRetryAfter(response.headers["retry-after"], Date.now()),
    body: await readStart(response).catch(() => ""),
  };
}

/** Only 2xx is success. A timeout, a rate limit or a server's error may pass; any other refusal will not. */
export function judgeReply({ status, retryAfterMs }: PostResult): SendResult {
  const redirect = status >= 300 && status < 400 ? ". Redirects are not followed" : "";
  const result = `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim() + redirect;
  if (status >= 200 && status < 300) return { ok: true, result };
  return { ok: false, result, retryAfterMs, final: status < 500 && status !== 408 && status !== 429 };
}
