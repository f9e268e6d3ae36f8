import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { errorCode, UserError } from "@/lib/base/user-error";

export interface Handlers {
  request(request: IncomingMessage, response: ServerResponse): void;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  /** A connection opened as HTTP/2, as gRPC does, and was closed. */
  http2?(): void;
}

export interface Listener {
  /** Takes no new requests, and resolves when those in progress are answered or have run out of time. */
  stop(): Promise<void>;
}

const DRAIN_MS = 10_000;
// Longer than a proxy or an exporter keeps an idle connection, so that they never write to one we just closed.
const KEEP_ALIVE_MS = 95_000;
const NO_SUCH_ADDRESS = new Set(["EADDRNOTAVAIL", "EAFNOSUPPORT"]);

/** Listens on every host. One after the first may be missing, as ::1 is where IPv6 is off. */
export async function listen(hosts: string[], port: number, handlers: Handlers): Promise<Listener> {
  const servers: Server[] = [];
  const inProgress = new Set<ServerResponse>();
  for (const host of hosts) {
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      inProgress.add(response.once("close", () => inProgress.delete(response)));
      if (!server.listening) response.setHeader("connection", "close");
      handlers.request(request, response);
    });
    if (handlers.upgrade) server.on("upgrade", handlers.upgrade);
    // A listener for clientError would have to take over Node's answers to every malformed request.
    server.on("connection", (socket) =>
      socket.on("error", (error) => errorCode(error) === "HPE_PAUSED_H2_UPGRADE" && handlers.http2?.()),
    );
    try {
      await once(server.listen(port, host), "listening");
      servers.push(server);
    } catch (error) {
      if (servers.length > 0 && NO_SUCH_ADDRESS.has(errorCode(error) ?? "")) continue;
      for (const started of servers) started.close();
      throw new UserError(describeFailure(errorCode(error), host, port));
    }
  }
  return { stop: () => drain(servers, inProgress) };
}

/** Fails as `listen` would, so that a busy port is reported before a minute's build and not after it. */
export async function checkPortIsFree(hosts: string[], port: number): Promise<void> {
  const probe = await listen(hosts, port, { request: (request: IncomingMessage): void => void request.destroy() });
  await probe.stop();
}

async function drain(servers: Server[], inProgress: Set<ServerResponse>): Promise<void> {
  const cutOff = (): void => {
    for (const server of servers) server.closeAllConnections();
  };
  for (const server of servers) server.close();
  const timer = setTimeout(cutOff, DRAIN_MS);
  for (const response of inProgress) await new Promise((resolve) => response.once("close", resolve));
  clearTimeout(timer);
  cutOff();
}

function describeFailure(code: string | undefined, host: string, port: number): string {
  if (code === "EADDRINUSE") return `Port ${port} is already in use on ${host}. Stop what uses it, or set PORT.`;
  if (code === "EACCES") return `This user may not listen on port ${port}. Set PORT to 1024 or above.`;
  return `Cannot listen on ${host} port ${port} (${code}). Check HOST and PORT.`;
}
