import type { RequestOptions } from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import { HttpsProxyAgent } from "https-proxy-agent";
import { errorCode } from "@/lib/base/user-error";
import { checkedAddresses, withoutBrackets } from "./connect";
import { portOf } from "./proxy";
import type { Network } from "./sender";

/**
 * The proxy is asked for an address that has passed the rule, since it could resolve the name to any other. The name
 * is left to it only where every address is allowed but the special ones, and those hold no certificate for a name.
 */
async function tunnelTarget({ hostname, protocol }: URL, network: Network): Promise<string> {
  const checking = checkedAddresses(hostname, network);
  if (network.allowPrivate && protocol === "https:") {
    await checking.catch((error: unknown) => {
      if (!["ENOTFOUND", "EAI_AGAIN"].includes(errorCode(error) ?? "")) throw error;
    });
    return withoutBrackets(hostname);
  }
  // A proxy is likelier to reach IPv4.
  const [first] = (await checking).toSorted((a, b) => a.family - b.family);
  if (!first) throw new Error("The name has no address");
  return first.address;
}

/** Request options that reach the URL through a proxy's CONNECT tunnel. TLS is still with the URL's own host. */
export async function tunnelRoute(url: URL, proxy: URL, network: Network): Promise<RequestOptions> {
  const [name, { signal }] = [withoutBrackets(url.hostname), network];
  return {
    agent: new HttpsProxyAgent(proxy, { signal }),
    hostname: await tunnelTarget(url, network),
    port: portOf(url),
    servername: isIP(name) ? "" : name,
    checkServerIdentity: (_target, certificate) => checkServerIdentity(name, certificate),
    signal,
  };
}
