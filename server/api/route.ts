import type { z } from "zod";
import { hasRole } from "@/lib/access/roles";
import { refuseUnknownKeys } from "@/lib/model/known-keys";
import { openProject, type RequestScope, type Role, requestedSlug } from "../access/request-scope";
import type { Caller } from "../auth/caller";
import { identify, whyUnknown } from "../auth/identify";
import { getRuntime } from "../runtime/runtime";
import { type AuditNote, audited } from "./audit";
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
  query?: z.ZodType<Query> & { shape: object };
  body?: z.ZodType<Body>;
  response: z.ZodType<Reply>;
  /** The reply's media types, for a download. JSON unless stated. */
  produces?: string[];
  /** Of a success; 200 unless stated. */
  status?: number;
}

interface Input<Query, Body> {
  query: Query;
  body: Body;
  params: Record<string, string>;
  request: Request;
  /** Adds to the audit log's entry, which by itself names a change after the `name` of the reply or the body. */
  audit(note: AuditNote): void;
}

export type RouteInput<Query, Body> = Input<Query, Body> & { scope: RequestScope };

export interface RouteHandler {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  spec: RouteSpec;
}

type Handle<Given, Reply> = (input: Given) => Promise<NoInfer<Reply> | Response>;

function route<Query, Body, Reply, Admitted extends { caller?: Caller; scope?: RequestScope }>(
  spec: RouteSpec<Query, Body, Reply>,
  admit: (request: Request) => Promise<Admitted>,
  handle: Handle<Input<Query, Body> & Admitted, Reply>,
): RouteHandler {
  async function handler(request: Request, context: { params: Promise<unknown> }): Promise<Response> {
    try {
      const admitted = await admit(request);
      const { searchParams } = new URL(request.url);
      // The ways in are called by identity providers too, which add parameters of their own.
      if (spec.role !== "anyone") {
        refuseUnknownKeys(searchParams, { filters: spec.filters ?? false, own: Object.keys(spec.query?.shape ?? {}) });
      }
      const query = spec.query?.parse(Object.fromEntries([...searchParams].filter(([, value]) => value))) as Query;
      const body = spec.body?.parse(await readJsonBody(request)) as Body;
      const params = ((await context.params) ?? {}) as Record<string, string>;
      const work = (audit: (note: AuditNote) => void): Promise<Reply | Response> =>
        handle({ ...admitted, query, body, params, request, audit });
      const isChange = !["GET", "HEAD"].includes(request.method) && spec.audit !== false;
      const change = { action: spec.summary, request, caller: admitted.caller, project: admitted.scope?.project, body };
      const reply = await (isChange ? audited(change, work) : work(() => {}));
      return reply instanceof Response
        ? reply
        : Response.json(reply, { status: spec.status, headers: { "cache-control": "no-store" } });
    } catch (error) {
      return problemResponse(error, getRuntime().log);
    }
  }
  return Object.assign(handler, { spec });
}

async function authenticate({ headers }: Request): Promise<Caller> {
  const caller = await identify(headers);
  if (!caller) throw new ApiProblem(401, await whyUnknown(headers)).withHeader("www-authenticate", "Bearer");
  return caller;
}

/**
 * Checks the caller's role in the project, validates the input, records a change in the audit log and turns any failure
 * into a problem. A handler may return its own Response, and refuses by throwing, which undoes what it wrote.
 */
export function apiRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply, Role>,
  handle: Handle<RouteInput<Query, Body>, Reply>,
): RouteHandler {
  async function admit(request: Request): Promise<{ caller: Caller; scope: RequestScope }> {
    const caller = await authenticate(request);
    const { searchParams } = new URL(request.url);
    const scope = await openProject(caller, searchParams);
    if (!scope) {
      const closed = caller.serverAdmin ? "" : ", or you have no access to it";
      throw new ApiProblem(404, `There is no project "${requestedSlug(caller, searchParams)}"${closed}.`);
    }
    if (!hasRole(scope.role, spec.role)) {
      throw new ApiProblem(403, `This needs the ${spec.role} role in the project. Yours is ${scope.role}.`);
    }
    return { caller, scope };
  }
  return route(spec, admit, handle);
}

/** The same for a route that belongs to no project, such as the one that lists them. */
export function serverRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply, ServerRole>,
  handle: Handle<Input<Query, Body> & { caller: Caller }, Reply>,
): RouteHandler {
  async function admit(request: Request): Promise<{ caller: Caller }> {
    const caller = await authenticate(request);
    if (spec.role === "server_admin" && !caller.serverAdmin) throw new ApiProblem(403, "This needs a server admin.");
    return { caller };
  }
  return route(spec, admit, handle);
}

/** The same for a way in. The handler must check a password or a link's token itself. */
export function openRoute<Query, Body, Reply>(
  spec: RouteSpec<Query, Body, Reply, "anyone">,
  handle: Handle<Input<Query, Body>, Reply>,
): RouteHandler {
  return route(spec, async () => ({}), handle);
}
