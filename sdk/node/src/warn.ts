const warned = new Set<string>();

/** A fault in tracing is told once, and never thrown into the application. */
export function warnOnce(message: string): void {
  if (warned.has(message)) return;
  warned.add(message);
  process.emitWarning(message, "LastwordWarning");
}

/** Also works while the process exits, where `emitWarning` would wait for a tick that never comes. */
export function warnNow(message: string): void {
  process.emit("warning", Object.assign(new Error(message), { name: "LastwordWarning" }));
}

/** Runs tracing code that sits on the application's path. The error's message is left out: it could quote a prompt. */
export function safely<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    warnOnce(`A span could not be recorded (${error instanceof Error ? error.name : typeof error}).`);
    return undefined;
  }
}
