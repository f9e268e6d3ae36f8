import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type StandIn, startStandIn } from "@/testing/provider/stand-in";
import { test as base } from "../support/test";
import { type App, installSdk } from "./install";

/** Stands between the exporter and the server, and keeps every byte that was exported. */
export interface Tap {
  url: string;
  exported(): string;
}

export const test = base.extend<{ provider: StandIn; tap: Tap }, { app: App; newestApp: App }>({
  newestApp: [
    // biome-ignore lint/correctness/noEmptyPattern: as below.
    async ({}, use) => {
      const app = await installSdk("newest");
      await use(app);
      await app.remove();
    },
    { scope: "worker", timeout: 600_000 },
  ],
  app: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const app = await installSdk();
      await use(app);
      await app.remove();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  provider: async ({}, use) => {
    const provider = await startStandIn();
    await use(provider);
    provider.close();
  },
  tap: async ({ request }, use) => {
    const bodies: Buffer[] = [];
    const server = createServer(async (incoming, response) => {
      const data = await buffer(incoming);
      const { "content-type": type = "", "x-lastword-project": project } = incoming.headers;
      bodies.push(data);
      const answer = await request.post(incoming.url ?? "", {
        data,
        headers: { "content-type": type, "x-lastword-project": String(project) },
      });
      response.writeHead(answer.status()).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      exported: () => Buffer.concat(bodies).toString("latin1"),
    });
    server.close().closeAllConnections();
  },
});

/** Runs an application under the preload, with nothing but the environment to say where Lastword is. */
export function preloaded(lastwordUrl: string, project: string): Record<string, string> {
  return {
    NODE_OPTIONS: "--import lastword-sdk/register",
    OTEL_EXPORTER_OTLP_ENDPOINT: lastwordUrl,
    OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project}`,
  };
}
