import { ApiProblem } from "./problem";

export const MAX_BODY_BYTES = 256 * 1024;

/** Postgres stores neither a NUL nor half of a surrogate pair. */
function refuseUnstorable(key: string, value: unknown): unknown {
  for (const text of [key, value]) {
    if (typeof text === "string" && (text.includes("\0") || !text.isWellFormed())) {
      throw new SyntaxError("a string holds a NUL character or a lone surrogate");
    }
  }
  return value;
}

/** An absent body reads as an empty object. */
export async function readJsonBody(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new ApiProblem(413, `The body is larger than ${MAX_BODY_BYTES / 1024} KiB.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)) || "{}", refuseUnstorable);
  } catch (error) {
    throw new ApiProblem(400, `The body is not valid JSON: ${(error as Error).message}`);
  }
}
