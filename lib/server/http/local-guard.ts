import { isLoopback } from "../loopback";

export interface GuardedRequest {
  method?: string;
  headers: { host?: string; origin?: string; upgrade?: string; "sec-fetch-site"?: string };
}

export function isRead({ method = "GET", headers }: GuardedRequest): boolean {
  return ["GET", "HEAD", "OPTIONS"].includes(method) && !headers.upgrade;
}

/**
 * Why local mode refuses a request, or null. With no sign-in, this is what keeps a web page out: the Host check stops
 * one that points its own name at 127.0.0.1, and the Origin check stops one that posts here.
 */
export function localRefusal(request: GuardedRequest, publicUrl: string): string | null {
  const { headers } = request;
  const host = /^[\w.:[\]-]+$/.test(headers.host ?? "") ? URL.parse(`http://${headers.host}`) : null;
  if (!host || !isLoopback(host.hostname)) {
    return "In local mode Lastword answers only to a loopback Host, such as localhost or 127.0.0.1.";
  }
  if (headers.origin === undefined || isRead(request)) return null;
  const origin = URL.parse(headers.origin);
  const isOurs = origin?.protocol === "http:" && isLoopback(origin.hostname) && origin.port === host.port;
  if (isOurs || headers.origin === new URL(publicUrl).origin) return null;
  return "In local mode Lastword takes no writes from a page with another Origin.";
}
