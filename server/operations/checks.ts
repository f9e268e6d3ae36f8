import type { z } from "zod";
import { hasRole, type Role } from "@/lib/access/roles";
import { refuseUnknownKeys } from "@/lib/model/known-keys";
import { openProject, type RequestScope, requestedSlug } from "../access/request-scope";
import { ApiProblem } from "../api/problem";
import type { Caller } from "../auth/caller";
import { type AuditNote, audited } from "./audit";

/** Who may call what belongs to no project. */
export type ServerRole = "signed_in" | "server_admin";

export interface Spec<Query = unknown, Body = unknown, Reply = unknown, Needed = Role | ServerRole | "anyone"> {
  /** Also names the action in the audit log. */
  summary: string;
  /** The least role that may call it. */
  role: Needed;
  /** Every method but GET does, unless stated: a preview is a POST that changes nothing. */
  changes?: boolean;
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

/** What a caller sent, not yet checked. */
export interface Sent {
  query: URLSearchParams;
  /** Called only once the caller is admitted, so that nobody else's body is read. */
  readBody?(): Promise<unknown>;
  /** The caller's network address, for the audit log. */
  address: string;
}

export interface Checked<Query, Body> {
  query: Query;
  body: Body;
  /** Adds to the audit log's entry, which by itself names a change after the `name` of the reply or the body. */
  audit(note: AuditNote): void;
}

export interface OnServer {
  caller: Caller;
}

export interface InProject extends OnServer {
  scope: RequestScope;
}

export async function admitToProject(caller: Caller, role: Role, query: URLSearchParams): Promise<InProject> {
  const scope = await openProject(caller, query);
  if (!scope) {
    const closed = caller.serverAdmin ? "" : ", or you have no access to it";
    throw new ApiProblem(404, `There is no project "${requestedSlug(caller, query)}"${closed}.`);
  }
  if (!hasRole(scope.role, role)) {
    throw new ApiProblem(403, `This needs the ${role} role in the project. Yours is ${scope.role}.`);
  }
  return { caller, scope };
}

export async function admitToServer(caller: Caller, role: ServerRole): Promise<OnServer> {
  if (role === "server_admin" && !caller.serverAdmin) throw new ApiProblem(403, "This needs a server admin.");
  return { caller };
}

/** Validates what an admitted caller sent, and runs a change in one transaction with its audit record. */
export async function runChecked<Query, Body, Reply>(
  spec: Spec<Query, Body> & { changes: boolean },
  { caller, scope, address, request, ...sent }: Sent & Partial<InProject> & { request: string },
  run: (input: Checked<Query, Body>) => Promise<Reply>,
): Promise<Reply> {
  // The ways in are called by identity providers too, which add parameters of their own.
  if (spec.role !== "anyone") {
    refuseUnknownKeys(sent.query, { filters: spec.filters ?? false, own: Object.keys(spec.query?.shape ?? {}) });
  }
  const query = spec.query?.parse(Object.fromEntries([...sent.query].filter(([, value]) => value))) as Query;
  const body = spec.body?.parse(sent.readBody ? await sent.readBody() : {}) as Body;
  if (!spec.changes) return run({ query, body, audit: () => {} });
  const change = { action: spec.summary, request, address, caller, project: scope?.project, body };
  return audited(change, (audit) => run({ query, body, audit }));
}
