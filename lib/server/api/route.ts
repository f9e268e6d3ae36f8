import type { z } from "zod";
import { openProject, type RequestScope, type Role } from "../access";
import { getRuntime } from "../runtime";
import { readJsonBody } from "./json-body";
import { ApiProblem, problemResponse } from "./problem";

export interface RouteSpec<Query = unknown, Body = unknown, Reply = unknown> {
  summary: string;
  /** The least role that may call it. */
  role: Role;
  /** It takes the filter query string: read that with `parseFilter(scope.query)`. */
  filters?: boolean;
  /** The other query parameters, each given once. */
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  response: z.ZodType<Reply>;
  /** Of a success; 200 unless stated. */
  status?: number;
}

export interface RouteInput<Query, Body> {
  scope: RequestScope;
  query: Query;
  body: Body;
  params: Record<string, string>;
  request: Request;
}

export interface RouteHandler {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  spec: RouteSpec;
}

/** Opens the project, validates the input and turns any failure into a problem. A handler may return its own Response. */
export function apiRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply>,
  handle: (input: RouteInput<Query, Body>) => Promise<NoInfer<Reply> | Response>,
): RouteHandler {
  async function handler(request: Request, context: { params: Promise<unknown> }): Promise<Response> {
    try {
      const { searchParams } = new URL(request.url);
      const scope = await openProject(searchParams);
      if (!scope) throw new ApiProblem(404, `There is no project "${searchParams.get("project")}".`);
      const query = spec.query?.parse(Object.fromEntries([...searchParams].filter(([, value]) => value))) as Query;
      const body = spec.body?.parse(await readJsonBody(request)) as Body;
      const params = ((await context.params) ?? {}) as Record<string, string>;
      const reply = await handle({ scope, query, body, params, request });
      return reply instanceof Response
        ? reply
        : Response.json(reply, { status: spec.status, headers: { "cache-control": "no-store" } });
    } catch (error) {
      return problemResponse(error, getRuntime().log);
    }
  }
  return Object.assign(handler, { spec });
}
