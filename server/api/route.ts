import type { Role } from "@/lib/access/roles";
import {
  admitToProject,
  admitToServer,
  type Checked,
  type InProject,
  runChecked,
  type ServerRole,
  type Spec,
} from "../operations/checks";
import { authenticate, respond, sentIn } from "./exchange";

type Input<Query, Body> = Checked<Query, Body> & { params: Record<string, string>; request: Request };

/** For routes that only the pages call, under /api/ui and /api/auth. They are checked as operations are, but see the request. */
function routesOf<Needed extends Spec["role"], Admitted extends Partial<InProject>>(
  admit: (request: Request, role: Needed, query: URLSearchParams) => Promise<Admitted>,
): <Query, Body, Reply>(
  spec: Spec<Query, Body, Reply, Needed>,
  handle: (input: Input<Query, Body> & Admitted) => Promise<NoInfer<Reply> | Response>,
) => (request: Request, context: { params: Promise<unknown> }) => Promise<Response> {
  return (spec, handle) => (request, context) =>
    respond(spec.status, async () => {
      const sent = sentIn(request);
      const admitted = await admit(request, spec.role, sent.query);
      const params = ((await context.params) ?? {}) as Record<string, string>;
      return runChecked(
        { changes: !["GET", "HEAD"].includes(request.method), ...spec },
        { ...sent, ...admitted, request: `${request.method} ${new URL(request.url).pathname}` },
        (input) => handle({ ...input, ...admitted, params, request }),
      );
    });
}

export const apiRoute = routesOf(async (request, role: Role, query) =>
  admitToProject(await authenticate(request), role, query),
);

/** For a route that belongs to no project. */
export const serverRoute = routesOf(async (request, role: ServerRole) =>
  admitToServer(await authenticate(request), role),
);

/** For a way in. The handler must check a password or a link's token itself. */
export const openRoute = routesOf(async (_request, _role: "anyone") => ({}));
