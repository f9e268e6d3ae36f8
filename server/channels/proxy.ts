import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { UserError } from "@/lib/base/user-error";
import { isLoopback } from "../http/loopback";
import { withoutBrackets } from "./connect";

type Environment = Record<string, string | undefined>;

/** The message is for the delivery log. */
export class ProxyRefusal extends Error {}

export function portOf(url: URL): string {
  return url.port || (url.protocol === "https:" ? "443" : "80");
}

function read(environment: Environment, name: string): string {
  return (environment[name.toLowerCase()] || environment[name] || "").trim();
}

/** An entry of NO_PROXY: `*`, a range of addresses, or an address or a domain with an optional port. */
function covers(entry: string, url: URL): boolean {
  const host = withoutBrackets(url.hostname).replace(/\.$/, "");
  if (entry === "*") return true;
  if (ipaddr.isValidCIDR(entry)) {
    const [range, bits] = ipaddr.parseCIDR(entry);
    const address = isIP(host) ? ipaddr.parse(host) : null;
    return address?.kind() === range.kind() && address.match(range, bits);
  }
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const domain = withoutBrackets(name).replace(/^\*?\./, "");
  return (!port || port === portOf(url)) && (host === domain || (!isIP(host) && host.endsWith(`.${domain}`)));
}

/** The proxy that the environment names for this URL, or null to connect directly. */
export function proxyFor(url: URL, environment: Environment = process.env): URL | null {
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = read(environment, name);
  const exceptions =
    read(environment, "NO_PROXY")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  // To a proxy, loopback is another machine.
  if (!given || isLoopback(url.hostname) || exceptions.some((entry) => covers(entry, url))) return null;
  const proxy = URL.parse(given.includes("://") ? given : `http://${given}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  throw new UserError(`${name} must be an http or https URL, such as http://proxy.example.com:3128`);
}
