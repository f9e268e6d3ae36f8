import { isLoopback } from "./loopback";

export interface GuardedRequest {
  method?: string;
  headers: { host?: string; origin?: string; [name: string]: string | string[] | undefined };
}

/** A container's name for the machine that it runs on. Nobody can register a name under .internal. */
const DOCKER_HOST = "host.docker.internal";

const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

const TEAM_MODE = "set PUBLIC_URL to the address that people open, which turns on sign-in and ingest keys";

export function isRead({ method = "GET", headers }: GuardedRequest): boolean {
  return ["GET", "HEAD", "OPTIONS"].includes(method) && !headers.upgrade;
}

/** A proxy connects from loopback and may send a loopback Host, whoever its client is. */
export function forwardedRefusal(header: (name: string) => unknown): string | null {
  const sign = PROXY_HEADERS.find((name) => header(name) !== undefined);
  if (!sign) return null;
  return `Local mode has no sign-in, so it refuses requests that a proxy forwarded (this one has ${sign}). To serve through a proxy, ${TEAM_MODE}.`;
}

/**
 * Why local mode refuses a request, or null. With no sign-in, this is what keeps a web page out: the Host check stops
 * one that points its own name at 127.0.0.1, and the Origin check stops one that posts here.
 */
export function localRefusal(request: GuardedRequest, publicUrl: string, isOtlp = false): string | null {
  const { headers } = request;
  const forwarded = forwardedRefusal((name) => headers[name]);
  if (forwarded) return forwarded;
  const host = /^[\w.:[\]-]+$/.test(headers.host ?? "") ? URL.parse(`http://${headers.host}`) : null;
  if (!host || !(isLoopback(host.hostname) || (isOtlp && host.hostname === DOCKER_HOST))) {
    return (
      "In local mode Lastword answers only to a loopback Host, such as localhost or 127.0.0.1. " +
      `A container may send spans to ${DOCKER_HOST} or, on Linux, to localhost with --network host. ` +
      `For any other name, ${TEAM_MODE}.`
    );
  }
  if (headers.origin === undefined || isRead(request)) return null;
  const origin = URL.parse(headers.origin);
  const isOurs = origin?.protocol === "http:" && isLoopback(origin.hostname) && origin.port === host.port;
  if (isOurs || headers.origin === new URL(publicUrl).origin) return null;
  return "In local mode Lastword takes no writes from a page with another Origin.";
}
