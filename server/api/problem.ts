import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { QUERY_TIME_LIMIT_SECONDS } from "@/db/core/connect";
import { TOO_MANY_SEARCHES } from "@/db/what-changed/shared-searches";
import { FilterError } from "@/lib/model/filter-error";
import type { Logger } from "../runtime/log";
import { lostConnection, safeError } from "../runtime/safe-error";

export interface FieldError {
  /** The path of a body field, joined by dots, or the name of a query parameter. */
  field: string;
  message: string;
}

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe("What went wrong, for a person"),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem" });

/** Thrown by a route to answer with an RFC 9457 problem. The message is for the caller. */
export class ApiProblem extends Error {
  override name = "ApiProblem";
  readonly headers: Record<string, string> = {};

  constructor(
    readonly status: number,
    message: string,
    readonly errors?: FieldError[],
  ) {
    super(message);
  }

  withHeader(name: string, value: string): this {
    this.headers[name] = value;
    return this;
  }
}

export function invalidFields(errors: FieldError[]): ApiProblem {
  return new ApiProblem(
    400,
    errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join("; "),
    errors,
  );
}

const QUERY_CANCELED = "57014";
const OUT_OF_RESOURCES = "53";

export function toProblem(error: unknown, log: Logger): ApiProblem {
  if (error instanceof ApiProblem) return error;
  if (error instanceof FilterError)
    return new ApiProblem(400, error.message, [{ field: error.key, message: error.message }]);
  if (error instanceof z.ZodError)
    return invalidFields(error.issues.map(({ path, message }) => ({ field: path.join("."), message })));
  const { code = "", message } = safeError(error);
  if (code === TOO_MANY_SEARCHES) return new ApiProblem(503, message).withHeader("retry-after", "5");
  log.error({ err: error }, "An API request failed");
  if (code === QUERY_CANCELED) {
    return new ApiProblem(
      503,
      `The query passed the limit of ${QUERY_TIME_LIMIT_SECONDS} seconds. Narrow the range or the filter.`,
    );
  }
  if (lostConnection(error) || code.startsWith(OUT_OF_RESOURCES))
    return new ApiProblem(503, "The database is not available. Try again shortly.");
  return new ApiProblem(500, "The request failed. The server's log has the cause.");
}

export function problemResponse(error: unknown, log: Logger): Response {
  const { status, message, errors, headers } = toProblem(error, log);
  return Response.json(
    { type: "about:blank", title: STATUS_CODES[status], status, detail: message, errors },
    { status, headers: { ...headers, "content-type": "application/problem+json" } },
  );
}
