import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Cluster } from "./cluster";
import { startPostmaster } from "./postmaster";

const RETRY_MS = 2000;

/** Starts Postgres, and starts it again on the same port whenever it dies. Resolves to the function that stops it. */
export async function supervise(cluster: Cluster, port: number, log: Logger): Promise<() => Promise<void>> {
  let postmaster = await startPostmaster(cluster, port);
  let isStopping = false;

  async function keepAlive(): Promise<void> {
    await postmaster.exited;
    while (!isStopping) {
      log.warn("The embedded Postgres is not running; starting it again");
      try {
        postmaster = await startPostmaster(cluster, port);
        log.info("The embedded Postgres is back");
        await (isStopping ? postmaster.stop() : postmaster.exited);
      } catch (err) {
        log.error({ err }, "The embedded Postgres could not be started again");
        await sleep(RETRY_MS);
      }
    }
  }

  const watching = keepAlive();
  return async (): Promise<void> => {
    isStopping = true;
    await postmaster.stop();
    await watching;
  };
}
