import { type GuardedRequest, isRead } from "./local-guard";

/**
 * Why team mode refuses a request, or null. Browsers name the Origin of every write, so this keeps another site from
 * using a visitor's cookie, even a sibling subdomain, which SameSite lets through. Any Host will do: no cookie of ours
 * goes to a foreign name, and proxies and probes send their own.
 */
export function teamRefusal(request: GuardedRequest, publicUrl: string): string | null {
  if (isRead(request)) return null;
  const { origin, host, "sec-fetch-site": site = "same-origin" } = request.headers;
  const ours = new URL(publicUrl);
  const allowed =
    origin === undefined ? site === "same-origin" : origin === ours.origin || origin === `${ours.protocol}//${host}`;
  return allowed ? null : `Lastword takes no writes from a page with another Origin. Open it at ${ours.origin}.`;
}
