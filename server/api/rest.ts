import { OPERATIONS } from "../operations";
import { getRuntime } from "../runtime/runtime";
import { authenticate, respond, sentIn } from "./exchange";
import { ApiProblem, problemResponse } from "./problem";

// Those without a parameter come first, so that /traces/export is not taken for a trace's id.
const PATHS = [...new Set(OPERATIONS.map(({ path }) => path))]
  .toSorted((one, other) => one.split("{").length - other.split("{").length)
  .map((path) => ({
    pattern: new RegExp(`^${path.replaceAll(".", "\\.").replaceAll(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
    operations: OPERATIONS.filter((operation) => operation.path === path),
  }));

/** Answers everything under /api/v1 from the list of operations. */
export async function rest(request: Request): Promise<Response> {
  const [{ pathname }, { log }] = [new URL(request.url), getRuntime()];
  const found = PATHS.find(({ pattern }) => pattern.test(pathname));
  if (!found)
    return problemResponse(new ApiProblem(404, "There is no such route. /api/v1/openapi.json lists them."), log);
  const operation = found.operations.find(({ method }) => method === request.method.replace("HEAD", "GET"));
  if (!operation) {
    const methods = found.operations.flatMap(({ method }) => (method === "GET" ? [method, "HEAD"] : method));
    const allow = [...methods, "OPTIONS"].sort().join(", ");
    if (request.method === "OPTIONS") return new Response(null, { status: 204, headers: { allow } });
    return problemResponse(new ApiProblem(405, `This route takes ${allow}.`).withHeader("allow", allow), log);
  }
  return respond(operation.status, async () => {
    const values = Object.entries(found.pattern.exec(pathname)?.groups ?? {});
    const params = Object.fromEntries(values.map(([name, value]) => [name, decodeURIComponent(value)]));
    return operation.run({ ...sentIn(request), caller: await authenticate(request), params });
  });
}
