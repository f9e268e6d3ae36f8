import { STATUS_CODES } from "node:http";
import { ROLES } from "@/lib/access/roles";
import { isOneOf } from "@/lib/base/values";
import { description, version } from "@/package.json";
import { problemSchema } from "../api/problem";
import type { RouteHandler, RouteSpec } from "../api/route";
import {
  FILTER_NOTE,
  FILTER_PARAMETERS,
  type Parameter,
  PROJECT_PARAMETER,
  pathParameters,
  queryParameters,
} from "./parameters";
import { Schemas } from "./schemas";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

export type RouteModule = Partial<Record<(typeof METHODS)[number], RouteHandler>>;

const WHO: Record<RouteSpec["role"], string> = {
  anyone: "Needs no credentials.",
  signed_in: "Needs a token or a sign-in.",
  viewer: "Needs the role viewer or higher.",
  member: "Needs the role member or higher.",
  admin: "Needs the role admin.",
  server_admin: "Needs a server admin's sign-in: no token will do.",
};

/** "/app/api/v1/traces/[traceId]/route.ts" is "/api/v1/traces/{trace_id}". */
function pathOf(file: string): string {
  return file
    .replace(/^\/app|\/route\.ts$/g, "")
    .replaceAll(/\[(\w+)\]/g, (_, name: string) => `{${name.replaceAll(/[A-Z]/g, "_$&").toLowerCase()}}`);
}

/** From the method and the path, which never change: "delete_traces_by_trace_id". */
function operationId(method: string, path: string): string {
  return `${method}${path.replace("/api/v1", "").replaceAll("{", "by_").replaceAll("}", "")}`.replaceAll(/\W/g, "_");
}

function reference({ name }: Parameter): { $ref: string } {
  return { $ref: `#/components/parameters/${name}` };
}

function operation(method: string, path: string, spec: RouteSpec, schemas: Schemas): object {
  const { summary, role, filters, query, body, response, produces = ["application/json"], status = 200 } = spec;
  const id = operationId(method, path);
  const own = query ? queryParameters(schemas.convert(query, "input", id)) : [];
  const shared = [...(isOneOf(ROLES, role) ? [PROJECT_PARAMETER] : []), ...(filters ? FILTER_PARAMETERS : [])];
  const reply = { schema: schemas.convert(response, "output", id) };
  return {
    operationId: id,
    summary,
    description: filters ? `${WHO[role]} ${FILTER_NOTE}` : WHO[role],
    tags: [path.split("/")[3]],
    security: role === "anyone" ? [] : undefined,
    parameters: [
      ...pathParameters(path),
      ...own,
      ...shared.filter(({ name }) => !own.some((parameter) => parameter.name === name)).map(reference),
    ],
    requestBody: body && {
      required: true,
      content: { "application/json": { schema: schemas.convert(body, "input", id) } },
    },
    responses: {
      [status]: {
        description: STATUS_CODES[status],
        content: Object.fromEntries(produces.map((type) => [type, reply])),
      },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

/** OpenAPI 3.1, from the schemas that validate the routes. `modules` are keyed by file, from the project's root. */
export function openApiDocument(modules: Record<string, RouteModule>, publicUrl: string): Record<string, unknown> {
  const schemas = new Schemas();
  const paths = Object.entries(modules).map(([file, module]) => {
    const operations = METHODS.flatMap((method) => {
      const [spec, key] = [module[method]?.spec, method.toLowerCase()];
      return spec ? [[key, operation(key, pathOf(file), spec, schemas)]] : [];
    });
    return [pathOf(file), Object.fromEntries(operations)] as const;
  });
  const problem = { "application/problem+json": { schema: schemas.convert(problemSchema, "output", "Problem") } };
  return {
    openapi: "3.1.0",
    info: { title: "Lastword", version, description },
    servers: [{ url: publicUrl }],
    security: [{ token: [] }],
    paths: Object.fromEntries(paths.toSorted(([one], [other]) => one.localeCompare(other))),
    components: {
      schemas: schemas.components,
      parameters: Object.fromEntries([PROJECT_PARAMETER, ...FILTER_PARAMETERS].map((one) => [one.name, one])),
      responses: { Problem: { description: "The request failed", content: problem } },
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "An API token. Local mode needs none" },
      },
    },
  };
}
