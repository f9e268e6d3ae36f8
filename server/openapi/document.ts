import { STATUS_CODES } from "node:http";
import { ROLES } from "@/lib/access/roles";
import { isOneOf } from "@/lib/base/values";
import manifest from "@/package.json" with { type: "json" };
import { problemSchema } from "../api/problem";
import type { Operation } from "../operations/operation";
import {
  FILTER_NOTE,
  FILTER_PARAMETERS,
  type Parameter,
  PROJECT_PARAMETER,
  pathParameters,
  queryParameters,
} from "./parameters";
import { Schemas } from "./schemas";

const WHO: Record<Operation["role"], string> = {
  signed_in: "Needs a token or a sign-in.",
  viewer: "Needs the role viewer or higher.",
  member: "Needs the role member or higher.",
  admin: "Needs the role admin.",
  server_admin: "Needs a server admin's sign-in: no token will do.",
};

function reference({ name }: Parameter): { $ref: string } {
  return { $ref: `#/components/parameters/${name}` };
}

function describe({ name: id, path, ...spec }: Operation, schemas: Schemas): object {
  const { summary, role, filters, query, body, response, produces = ["application/json"], status = 200 } = spec;
  const own = query ? queryParameters(schemas.convert(query, "input", id)) : [];
  const shared = [...(isOneOf(ROLES, role) ? [PROJECT_PARAMETER] : []), ...(filters ? FILTER_PARAMETERS : [])];
  const reply = { schema: schemas.convert(response, "output", id) };
  return {
    operationId: id,
    summary,
    description: filters ? `${WHO[role]} ${FILTER_NOTE}` : WHO[role],
    tags: [path.split("/")[3]],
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

/** OpenAPI 3.1, from the schemas that validate the operations. */
export function openApiDocument(operations: Operation[], publicUrl: string): Record<string, unknown> {
  const schemas = new Schemas();
  const paths: Record<string, object> = {};
  for (const one of operations.toSorted((one, other) => one.path.localeCompare(other.path))) {
    paths[one.path] = { ...paths[one.path], [one.method.toLowerCase()]: describe(one, schemas) };
  }
  const problem = { "application/problem+json": { schema: schemas.convert(problemSchema, "output", "Problem") } };
  return {
    openapi: "3.1.0",
    info: { title: "Lastword", version: manifest.version, description: manifest.description },
    servers: [{ url: publicUrl }],
    security: [{ token: [] }],
    paths,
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
