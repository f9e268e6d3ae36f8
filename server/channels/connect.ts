import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { LookupFunction } from "node:net";
import { UserError } from "@/lib/base/user-error";
import { addressRefusal } from "./address-rule";
import type { Network } from "./sender";

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

/** The host's addresses, if all of them pass the rule. */
export async function checkedAddresses(host: string, { allowPrivate, signal }: Network): Promise<LookupAddress[]> {
  const timedOut = once(signal, "abort").then(() => Promise.reject(signal.reason));
  const addresses = await Promise.race([lookup(withoutBrackets(host), { all: true }), timedOut]);
  const refusal = addresses.map(({ address }) => addressRefusal(address, allowPrivate)).find(Boolean);
  if (refusal) throw new UserError(refusal);
  return addresses;
}

/**
 * Socket options that reach the host only at addresses that have passed the rule. The name is resolved once, here,
 * so it cannot answer one way for the check and another for the connection.
 */
export async function checkedRoute(
  host: string,
  network: Network,
): Promise<{ lookup: LookupFunction; autoSelectFamily: true; signal: AbortSignal }> {
  const addresses = await checkedAddresses(host, network);
  return {
    lookup: (_host, _options, answer) => answer(null, addresses),
    autoSelectFamily: true,
    signal: network.signal,
  };
}
