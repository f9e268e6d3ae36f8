import { UserError } from "@/lib/base/user-error";
import { safeError } from "../runtime/safe-error";

/** Runs a command to its end and exits: with one line for a problem the user can fix, with a stack for any other. */
export async function runAndExit(command: () => Promise<unknown>): Promise<never> {
  try {
    await command();
  } catch (error) {
    const { message, stack = [] } = safeError(error);
    const lines = error instanceof UserError ? [error.message] : [message, ...stack];
    process.stderr.write(`lastword: ${lines.join("\n    ")}\n`);
    process.exitCode = 1;
  }
  // Next leaves timers behind, so the process would not end by itself. A pipe may still be taking output.
  for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write("", resolve));
  process.exit();
}
