import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

function contentSecurityPolicy(dev: boolean): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    // In development React uses eval to rebuild the server's stack traces.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Bars and charts are placed by style attributes, which no nonce can cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function setSecurityHeaders(
  request: IncomingMessage,
  response: ServerResponse,
  { https, dev }: { https: boolean; dev: boolean },
): void {
  const policy = contentSecurityPolicy(dev);
  // Next takes the nonce for its scripts from the request's header.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-content-type-options", "nosniff");
  // Addresses hold filters and one-time tokens.
  response.setHeader("referrer-policy", "same-origin");
  if (https) response.setHeader("strict-transport-security", "max-age=31536000");
}
