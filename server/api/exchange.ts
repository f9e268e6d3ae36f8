import type { Caller } from "../auth/caller";
import { identify, whyUnknown } from "../auth/identify";
import { clientAddress } from "../http/request-facts";
import type { Sent } from "../operations/checks";
import { getRuntime } from "../runtime/runtime";
import { readJsonBody } from "./json-body";
import { ApiProblem, problemResponse } from "./problem";

export async function authenticate({ headers }: Request): Promise<Caller> {
  const caller = await identify(headers);
  if (!caller) throw new ApiProblem(401, await whyUnknown(headers)).withHeader("www-authenticate", "Bearer");
  return caller;
}

export function sentIn(request: Request): Sent {
  const query = new URL(request.url).searchParams;
  return { query, readBody: () => readJsonBody(request), address: clientAddress(request.headers) };
}

/** Answers with the reply as JSON, unless it is a Response already, and with a problem for any failure. */
export async function respond(status: number | undefined, work: () => Promise<unknown>): Promise<Response> {
  try {
    const reply = await work();
    if (reply instanceof Response) return reply;
    return Response.json(reply, { status, headers: { "cache-control": "no-store" } });
  } catch (error) {
    return problemResponse(error, getRuntime().log);
  }
}
