import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface FlakyLink {
  /** The database's URL by way of the link. */
  url: string;
  /** Breaks the next connection whose client sends this, once the database has it and before it can answer. */
  breakAfter(sent: RegExp): Promise<void>;
  breakAll(): void;
  close(): void;
}

/** A TCP relay to a Postgres on this machine. */
export async function startFlakyLink(databaseUrl: string): Promise<FlakyLink> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const clients = new Set<Socket>();
  let trap: { sent: RegExp; sprung(): void } | undefined;

  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ ...target, noDelay: true });
    clients.add(client);
    client.on("data", (chunk) => {
      database.write(chunk);
      if (!trap?.sent.test(chunk.toString("latin1"))) return;
      client.resetAndDestroy();
      trap.sprung();
      trap = undefined;
    });
    database.on("data", (chunk) => client.write(chunk));
    client.on("error", () => {}).on("close", () => clients.delete(client) && database.end());
    database.on("error", () => {}).on("close", () => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);

  const breakAll = (): void => {
    for (const client of clients) client.destroy();
  };
  return {
    url: url.href,
    breakAfter: (sent) =>
      new Promise((sprung) => {
        trap = { sent, sprung };
      }),
    breakAll,
    close: () => {
      server.close();
      breakAll();
    },
  };
}
