import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import { createTarGzip } from "nanotar";
import { PYTHON_SDK_PATH, SDK_PATH } from "@/lib/setup/snippets";
import { version } from "@/sdk/node/package.json";
import { PACKAGE_ROOT } from "../runtime/package-root";
import { sendProblem } from "./send-problem";

/** Written by the build, and shipped in the package. */
export const SDK_TARBALL = path.join(PACKAGE_ROOT, "dist", `lastword-sdk-${version}.tgz`);

const PYTHON_SDK = path.join(PACKAGE_ROOT, "sdk", "python");

/** The source as it is, which pip builds. Packing it takes no Python. */
async function packPythonSdk(): Promise<Uint8Array> {
  const sources = await readdir(path.join(PYTHON_SDK, "src"), { recursive: true });
  const names = sources.filter((name) => /\.(?:py|typed)$/.test(name)).map((name) => path.join("src", name));
  const files = ["pyproject.toml", ...names.sort()].map(async (name) => ({
    name: path.posix.join("lastword-sdk", ...name.split(path.sep)),
    data: await readFile(path.join(PYTHON_SDK, name)),
  }));
  return createTarGzip(await Promise.all(files));
}

let pythonSdk: Uint8Array | undefined;

const ARCHIVES = new Map<string, () => Promise<Uint8Array>>([
  [SDK_PATH, () => readFile(SDK_TARBALL)],
  [PYTHON_SDK_PATH, async () => (pythonSdk ??= await packPythonSdk())],
]);

export function isSdkPath(requested: string): boolean {
  return ARCHIVES.has(requested);
}

/** The SDKs are on no registry, so each server hands out its own. They hold nothing of the server's, and need no sign-in. */
export async function sendSdk(requested: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD") {
    return sendProblem(response.setHeader("allow", "GET, HEAD"), 405, "The SDK is downloaded with GET.");
  }
  const archive = await ARCHIVES.get(requested)?.();
  response.writeHead(200, { "content-type": "application/gzip", "cache-control": "no-cache" }).end(archive);
}
