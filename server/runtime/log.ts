import { format } from "node:util";
import { type DestinationStream, destination, type LogFn, type Logger, pino, stdTimeFunctions } from "pino";
import { safeError } from "./safe-error";

export type { Logger };

/** JSON lines on standard error. Log a failure as `log.error({ err }, "what failed")`: only its safe parts are kept. */
export function createLog(level: string, output: DestinationStream = destination({ fd: 2, sync: true })): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: safeError, error: safeError },
      hooks: {
        // Given no message, pino would copy the error's own.
        logMethod(args, method) {
          const [fields] = args;
          const lacksMessage = args.length === 1 && typeof fields === "object";
          method.apply(this, lacksMessage ? ([fields, ""] as Parameters<LogFn>) : args);
        },
      },
    },
    output,
  );
}

/** Next prints a failed page's error whole, query parameters included. This passes it through the log instead. */
export function routeConsoleErrors(log: Logger): void {
  console.error = (...parts: unknown[]): void => {
    const err = parts.find((part) => part instanceof Error);
    log.error({ err }, format(...parts.filter((part) => typeof part === "string")));
  };
}
