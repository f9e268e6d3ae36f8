import type { z } from "zod";
import { openProject, type RequestScope, type Role } from "../access";
import { type Caller, LOCAL_CALLER } from "../auth/caller";
import { getRuntime } from "../runtime";
import { readJsonBody } from "./json-body";
import { ApiProblem, problemResponse } from "./problem";

/** Who may call a route that belongs to no project. */
export type ServerRole = "signed_in" | "server_admin";

export interface RouteSpec<Query = unknown, Body = unknown, Reply = unknown, Needed = Role | ServerRole | "anyone"> {
  /** Also names the action in the audit log. */
  summary: string;
  /** The least role that may call it. */
  role: Needed;
  /** False for a POST that changes nothing, such as a preview. */
  audit?: false;
  /** It takes the filter query string: read that with `parseFilter(scope.query)`. */
  filters?: boolean;
  /** The other query parameters, each given once. */
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  response: z.ZodType<Reply>;
  /** Of a success; 200 unless stated. */
  status?: number;
}

interface Input<Query, Body> {
  query: Query;
  body: Body;
  params: Record<string, string>;
  request: Request;
}

export type RouteInput<Query, Body> = Input<Query, Body> & { scope: RequestScope };

export interface RouteHandler {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  spec: RouteSpec;
}

type Handle<Given, Reply> = (input: Given) => Promise<NoInfer<Reply> | Response>;

function route<Query, Body, Reply, Admitted>(
  spec: RouteSpec<Query, Body, Reply>,
  admit: (request: Request) => Promise<Admitted>,
  handle: Handle<Input<Query, Body> & Admitted, Reply>,
): RouteHandler {
  async function handler(request: Request, context: { params: Promise<unknown> }): Promise<Response> {
    try {
      const admitted = await admit(request);
      const { searchParams } = new URL(request.url);
      const query = spec.query?.parse(Object.fromEntries([...searchParams].filter(([, value]) => value))) as Query;
      const body = spec.body?.parse(await readJsonBody(request)) as Body;
      const params = ((await context.params) ?? {}) as Record<string, string>;
      const reply = await handle({ ...admitted, query, body, params, request });
      return reply instanceof Response
        ? reply
        : Response.json(reply, { status: spec.status, headers: { "cache-control": "no-store" } });
    } catch (error) {
      return problemResponse(error, getRuntime().log);
    }
  }
  return Object.assign(handler, { spec });
}

/** Opens the project, validates the input and turns any failure into a problem. A handler may return its own Response. */
export function apiRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply, Role>,
  handle: Handle<RouteInput<Query, Body>, Reply>,
): RouteHandler {
  async function admit(request: Request): Promise<{ scope: RequestScope }> {
    const { searchParams } = new URL(request.url);
    const scope = await openProject(LOCAL_CALLER, searchParams);
    if (!scope) throw new ApiProblem(404, `There is no project "${searchParams.get("project")}".`);
    return { scope };
  }
  return route(spec, admit, handle);
}

/** The same for a route that belongs to no project, such as the one that lists them. */
export function serverRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply, ServerRole>,
  handle: Handle<Input<Query, Body> & { caller: Caller }, Reply>,
): RouteHandler {
  return route(spec, async () => ({ caller: LOCAL_CALLER }), handle);
}
