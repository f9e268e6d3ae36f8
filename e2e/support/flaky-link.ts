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

// The protocol's messages: a letter, four bytes of length, then a name and its SQL, or an empty portal and a name.
const PARSE = /P\0.{3}(\w+)\0([^\0]+)\0/gs;
const BIND = /B\0.{3}\0(\w+)\0/gs;

/** What a client sent, with the SQL of each prepared statement that it runs: a connection sends that text only once. */
function spellOut(chunk: Buffer, prepared: Map<string, string>): string {
  const sent = chunk.toString("latin1");
  for (const [, name = "", text = ""] of sent.matchAll(PARSE)) prepared.set(name, text);
  return [sent, ...Array.from(sent.matchAll(BIND), ([, name = ""]) => prepared.get(name))].join("\n");
}

/** A TCP relay to a Postgres on this machine. */
export async function startFlakyLink(databaseUrl: string): Promise<FlakyLink> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const clients = new Set<Socket>();
  let trap: { sent: RegExp; sprung(): void } | undefined;

  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ ...target, noDelay: true });
    const prepared = new Map<string, string>();
    clients.add(client);
    client.on("data", (chunk) => {
      database.write(chunk);
      const sent = spellOut(chunk, prepared);
      if (!trap?.sent.test(sent)) return;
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
