/** A problem that the person running a command can fix. Its message is printed as one line, with no stack. */
export class UserError extends Error {
  override name = "UserError";
}

/** The code of a system or Postgres error, such as ENOENT or 28P01. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
