import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";

export interface Started {
  exited: Promise<unknown>;
  log(): string;
}

/** Waits until a program logs that it is ready, and fails with its log if it ends first. */
export async function started(name: string, child: ChildProcessWithoutNullStreams, ready: string): Promise<Started> {
  const exited = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes(ready)) resolve(undefined);
    });
    exited.then(() => reject(new Error(`${name} did not start:\n${log}`)), reject);
  });
  return { exited, log: () => log };
}
