import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import proxyAddr from "proxy-addr";
import type { Logger } from "../runtime/log";
import type { Settings } from "../runtime/settings";

/** Some load balancers add the client's port, which would make each connection a new client. */
function bareAddress(given: string): string | null {
  const address = given.replace(/^\[(.*)\](:\d+)?$/, "$1").replace(/^([\d.]+):\d+$/, "$1");
  return ipaddr.isValid(address) ? ipaddr.process(address).toString() : null;
}

/** X-Forwarded-For is read from its end, and only as far as trusted proxies wrote it. */
export function clientAddressReader(
  { trustedProxies, mode }: Pick<Settings, "trustedProxies" | "mode">,
  log: Logger,
): (request: IncomingMessage) => string {
  const isTrusted = proxyAddr.compile(trustedProxies);
  let warned = mode === "local" || trustedProxies.length > 0;
  return (request) => {
    if (!warned && request.headers["x-forwarded-for"]) {
      warned = true;
      log.warn(
        { peer: request.socket.remoteAddress },
        "X-Forwarded-For is ignored, so all clients of this proxy share one sign-in limit. Set TRUSTED_PROXIES.",
      );
    }
    const client = proxyAddr(request, (hop, index) => isTrusted(bareAddress(hop ?? "") ?? "", index));
    return bareAddress(client ?? "") ?? "unknown";
  };
}
