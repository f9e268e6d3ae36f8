import { isIPv4 } from "node:net";

/** Takes a name or an address as `URL.hostname` spells it, or a bare `::1`. */
export function isLoopback(hostname: string): boolean {
  if (isIPv4(hostname)) return hostname.startsWith("127.");
  return hostname === "::1" || hostname === "[::1]" || /(^|\.)localhost\.?$/.test(hostname);
}
