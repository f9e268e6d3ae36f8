import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { errorCode } from "@/lib/base/user-error";

// The lock on a data directory is a socket in it. Unlike a recorded process id, it stops answering the moment its
// holder dies, and it lets a second process ask where the database is.

const SOCKET = "lastword.lock";

export interface Holder {
  pid: number;
  /** The port of the holder's Postgres. */
  port: number;
  /** Where its pages are, if it is a server. */
  publicUrl?: string;
}

export interface Lock {
  /** Tells present and future visitors that the database is ready. */
  announce(holder: Holder): void;
  /** Keeps new visitors waiting, for the database is about to stop. */
  withdraw(): void;
  /** Resolves at a moment when no one is visiting. */
  unvisited(): Promise<void>;
  release(): void;
}

export interface Visit extends Holder {
  leave(): void;
}

/** Null when the lock is held, or was held by a process that died. `visitHolder` tells which. */
export async function tryLock(dataDir: string): Promise<Lock | null> {
  const visitors = new Set<Socket>();
  let greeting: string | null = null;
  const server = createServer((visitor) => {
    visitors.add(visitor);
    visitor.on("error", () => {}).on("close", () => visitors.delete(visitor));
    visitor.resume();
    if (greeting) visitor.write(greeting);
  });
  try {
    await once(
      atSocket(dataDir, (name) => server.listen(name)),
      "listening",
    );
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE") return null;
    throw error;
  }
  return {
    announce: (holder: Holder): void => {
      greeting = `${JSON.stringify(holder)}\n`;
      for (const visitor of visitors) visitor.write(greeting);
    },
    withdraw: (): void => {
      greeting = null;
    },
    unvisited: async (): Promise<void> => {
      for (const visitor of visitors) await new Promise((resolve) => visitor.once("close", resolve));
    },
    release: (): void => {
      atSocket(dataDir, () => server.close());
      for (const visitor of visitors) visitor.destroy();
    },
  };
}

/** Waits until the holder's database is ready. Null when there is no holder any more: try the lock again. */
export async function visitHolder(dataDir: string): Promise<Visit | null> {
  const socket = atSocket(dataDir, (name) => connect(name));
  try {
    for await (const line of createInterface(socket).on("error", () => {})) {
      return { ...(JSON.parse(line) as Holder), leave: () => socket.destroy() };
    }
  } catch (error) {
    const code = errorCode(error);
    if (code === "ECONNREFUSED") atSocket(dataDir, (name) => rmSync(name, { force: true }));
    else if (code !== "ENOENT" && code !== "ECONNRESET") throw error;
  }
  return null;
}

/** A socket's path may not pass about 100 bytes. Deeper than that, it is named from inside its directory. */
function atSocket<T>(dataDir: string, use: (name: string) => T): T {
  if (process.platform === "win32") {
    return use(`\\\\.\\pipe\\lastword-${createHash("sha256").update(dataDir.toLowerCase()).digest("hex")}`);
  }
  const fullName = path.join(dataDir, SOCKET);
  if (Buffer.byteLength(fullName) < 100) return use(fullName);
  const previous = process.cwd();
  process.chdir(dataDir);
  try {
    return use(SOCKET);
  } finally {
    process.chdir(previous);
  }
}
