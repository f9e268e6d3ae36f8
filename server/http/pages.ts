import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { PACKAGE_ROOT } from "../runtime/package-root";

export interface Pages {
  request(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  stop(): Promise<void>;
}

/** Next, which serves the pages and the API. */
export async function startPages(port: number, dev: boolean): Promise<Pages> {
  // React chooses its build when it is first imported.
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next adds its WebSocket listener to the server it is given. Giving it an idle one keeps our guard in front.
  const httpServer = createServer();
  const app = next({ dir: PACKAGE_ROOT, dev, port, httpServer });
  await app.prepare();
  return {
    request: app.getRequestHandler(),
    upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
      if (!httpServer.emit("upgrade", request, socket, head)) socket.destroy();
    },
    stop: () => app.close(),
  };
}
