import type { Role } from "@/lib/access/roles";
import { invalidFields } from "../api/problem";
import type { Caller } from "../auth/caller";
import {
  admitToProject,
  admitToServer,
  type Checked,
  type InProject,
  type OnServer,
  runChecked,
  type Sent,
  type ServerRole,
  type Spec,
} from "./checks";

/** A method, and a path under /api/v1. */
type Route = `${"GET" | "POST" | "PATCH" | "DELETE"} /${string}`;
type ParameterOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParameterOf<Rest> : never;
type Input<Path, Query, Body> = Checked<Query, Body> & { params: Record<ParameterOf<Path>, string> };
export type ProjectInput<Path> = Input<Path, unknown, unknown> & InProject;

export interface OperationCall extends Sent {
  caller: Caller;
  /** The values of the path's parameters. */
  params?: Record<string, string>;
}

export interface Operation<Reply = unknown> extends Spec<unknown, unknown, Reply, Role | ServerRole> {
  /** From the method and the path, which never change: "delete_traces_by_trace_id". */
  name: string;
  method: string;
  /** Such as "/api/v1/traces/{trace_id}". */
  path: string;
  changes: boolean;
  /** Checks the role and the input, and records a change in the audit log. Only a download gives a Response. */
  run(call: OperationCall): Promise<Reply | Response>;
}

function operationsOf<Needed extends Role | ServerRole, Admitted extends OnServer>(
  admit: (caller: Caller, role: Needed, query: URLSearchParams) => Promise<Admitted>,
): <Path extends Route, Query, Body, Reply>(
  route: Path,
  spec: Spec<Query, Body, Reply, Needed>,
  work: (input: Input<Path, Query, Body> & Admitted) => Promise<NoInfer<Reply> | Response>,
) => Operation<Reply> {
  return (route, given, work) => {
    const [method = "", tail = ""] = route.split(" ");
    const name = `${method.toLowerCase()}${tail.replaceAll("{", "by_").replaceAll("}", "")}`.replaceAll(/\W/g, "_");
    const spec = { changes: method !== "GET", ...given, name, method, path: `/api/v1${tail}` };
    return {
      ...spec,
      run: async ({ caller, params = {}, ...sent }) => {
        const admitted = await admit(caller, spec.role, sent.query);
        const request = `${method} ${fillPath(spec.path, params)}`;
        return runChecked(spec, { ...sent, ...admitted, request }, (input) => work({ ...input, ...admitted, params }));
      },
    };
  };
}

/** The audit log names a change by its REST request, whichever way it came in. */
function fillPath(path: string, params: Record<string, string>): string {
  return path.replaceAll(/\{(\w+)\}/g, (_, field: string) => {
    if (!params[field]) throw invalidFields([{ field, message: "is required" }]);
    return encodeURIComponent(params[field]);
  });
}

/** An operation on one project. Its work refuses by throwing, which undoes what it wrote. */
export const projectOperation = operationsOf(admitToProject);

/** The same for one that belongs to no project, such as listing them. */
export const serverOperation = operationsOf(admitToServer);
