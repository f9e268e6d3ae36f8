import { errorCode } from "@/lib/base/user-error";

export interface SafeError {
  type: string;
  code?: string;
  message: string;
  stack?: string[];
}

// The SQLSTATE classes whose messages name only objects and conditions. The others may quote a value.
const VALUE_FREE_SQLSTATE = /^(08|0A|23|25|28|3D|3F|40|42|53|54|55|57|58)/;
const WITHHELD = "(withheld: the message may quote data)";

/** What may be logged of an error: never a query's parameters, a row, a piece of the input or a password. */
export function safeError(error: unknown): SafeError {
  if (!(error instanceof Error)) return { type: typeof error, message: WITHHELD };
  // Drizzle's wrapper spells out the parameters, and a connection tried on several addresses has no message.
  if ("params" in error) return safeError(error.cause);
  if (error instanceof AggregateError && !error.message) return safeError(error.errors[0]);
  // The stack starts with the message, whose own lines could pass for frames.
  const frames = (error.stack ?? "").replace(error.message, "").split("\n");
  return {
    type: error.name,
    code: errorCode(error),
    message: mayQuoteData(error)
      ? WITHHELD
      : error.message.replace(/\/\/\S*/g, (url) => url.replace(/^\S*@/, "//***@")),
    stack: frames.filter((line) => /^\s+at /.test(line)).map((line) => line.trim()),
  };
}

function mayQuoteData(error: Error): boolean {
  const code = errorCode(error) ?? "";
  if ("severity" in error) return !VALUE_FREE_SQLSTATE.test(code);
  return error instanceof SyntaxError || error instanceof URIError || code.startsWith("ERR_INVALID_ARG");
}

// In Postgres's, Node's and the driver's words.
const CONNECTION_LOST = /^(08|57P|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|CONNECT)/;

/** Whether a connection to the database was lost or refused. */
export function lostConnection(error: unknown): boolean {
  return CONNECTION_LOST.test(safeError(error).code ?? "");
}
