import { ApiProblem } from "../api/problem";
import { getRuntime } from "../runtime/runtime";
import type { Auth } from "./auth";
import type { Caller, Person } from "./caller";
import type { Departure, Sso } from "./sso";

/** For what exists only in team mode. */
export function teamAuth(): Auth {
  const { auth } = getRuntime();
  if (!auth)
    throw new ApiProblem(409, "Local mode has no accounts, keys or tokens. Set PUBLIC_URL to run in team mode.");
  return auth;
}

export function requirePerson(caller: Caller): Person {
  teamAuth();
  if (caller.kind !== "person") throw new ApiProblem(403, "This needs a signed-in person, not an API token.");
  return caller;
}

/** An answer that also sets the cookies of a session, or clears them. */
export function withCookies(body: object, cookies: string[]): Response {
  const headers = new Headers({ "cache-control": "no-store" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return Response.json(body, { headers });
}

export function requireSso(): Sso {
  const { sso } = teamAuth();
  if (!sso) throw new ApiProblem(404, "Single sign-on is not set up on this server.");
  return sso;
}

export function departureResponse(departure: Departure | null): Response {
  if (!departure) throw new ApiProblem(502, "The identity provider cannot be reached. The server's log has the cause.");
  return withCookies({ url: departure.url }, departure.cookies);
}
