const PARENT_CHECK_MS = 250;

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. Repeats change nothing: under npm, one Ctrl-C arrives twice. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());
  // npm cannot pass on a kill -9, which would leave us holding the port and the data directory.
  if (process.env.npm_package_name === "lastword") {
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && stopping.abort(), PARENT_CHECK_MS).unref();
  }
  return stopping.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
}
