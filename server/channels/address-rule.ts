import ipaddr from "ipaddr.js";

/** Where clouds serve their credentials, beside the link-local range. */
const METADATA_ADDRESSES = ["fd00:ec2::254", "fd20:ce::254", "100.100.100.200"];

const NEVER = ["linkLocal", "unspecified", "multicast", "broadcast"];

/** The IPv4 address that an IPv6 one stands for, else the address itself. */
function unwrap(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const address = ipaddr.process(text);
  const start = { rfc6052: 12, rfc6145: 12, "6to4": 2 }[address.range() as string];
  return start ? ipaddr.fromByteArray(address.toByteArray().slice(start, start + 4)) : address;
}

/** Why a channel may not connect to this IP address, or null if it may. */
export function addressRefusal(text: string, allowPrivate: boolean): string | null {
  const address = unwrap(text);
  if (NEVER.includes(address.range()) || METADATA_ADDRESSES.includes(address.toString())) {
    return `${text} is a link-local or special address, which no channel may reach`;
  }
  if (address.range() === "unicast" || allowPrivate) return null;
  return `${text} is a private address. Set ALLOW_PRIVATE_CHANNELS=true to let channels reach it`;
}
