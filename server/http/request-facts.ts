// Next shows pages and routes neither the socket nor the page's own address. The server sets these on every request,
// over whatever the client sent.
export const CLIENT_ADDRESS_HEADER = "x-lastword-client-address";
export const REQUEST_TARGET_HEADER = "x-lastword-request-target";

export function clientAddress(headers: Headers): string {
  return headers.get(CLIENT_ADDRESS_HEADER) ?? "unknown";
}

/** The path and query of the page, without the parameter that Next adds to its own requests. */
export function requestTarget(headers: Headers): string {
  return (headers.get(REQUEST_TARGET_HEADER) ?? "/").replace(/[?&]_rsc(=[^&]*)?$/, "");
}
