import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import { version } from "@/sdk/node/package.json";
import { PACKAGE_ROOT } from "../runtime/package-root";
import { sendProblem } from "./send-problem";

/** Written by the build, and shipped in the package. */
export const SDK_TARBALL = path.join(PACKAGE_ROOT, "dist", `lastword-sdk-${version}.tgz`);

/** The SDK is on no registry, so each server hands out its own. It holds nothing of the server's, and needs no sign-in. */
export async function sendSdk(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD") {
    return sendProblem(response.setHeader("allow", "GET, HEAD"), 405, "The SDK is downloaded with GET.");
  }
  const tarball = await readFile(SDK_TARBALL);
  response.writeHead(200, { "content-type": "application/gzip", "cache-control": "no-cache" }).end(tarball);
}
