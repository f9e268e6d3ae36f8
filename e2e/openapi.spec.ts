import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { z } from "zod";
import { ROOT } from "./support/command";
import { call, expect, test } from "./support/test";

async function fetchDocument(request) {
  const response = await request.get("/api/v1/openapi.json");
  await expect(response).toBeOK();
  return response.json();
}

function operationsOf({ paths }) {
  return Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route, method, ...operation })),
  );
}

test("the document is valid OpenAPI 3.1", async ({ request }) => {
  const [document, validator] = [await fetchDocument(request), new Validator()];
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  validator.resolveRefs();
  const ids = operationsOf(document).map(({ operationId }) => operationId);
  expect(ids).toEqual([...new Set(ids)]);
});

test("it has every method that a route file exports, and no other", async ({ request }) => {
  const files = await readdir(path.join(ROOT, "app", "api", "v1"), { recursive: true });
  const exported = [];
  for (const file of files.filter((name) => path.basename(name) === "route.ts")) {
    const source = await readFile(path.join(ROOT, "app", "api", "v1", file), "utf8");
    const methods = source.match(/(?<=^export [^=(]*)\b(GET|POST|PUT|PATCH|DELETE)\b/gm) ?? [`no method in ${file}`];
    const route = `/api/v1/${path.dirname(file).replaceAll(path.sep, "/")}`.replaceAll(/\[.*?\]/g, "{}");
    exported.push(...methods.map((method) => `${method.toLowerCase()} ${route}`));
  }
  const documented = operationsOf(await fetchDocument(request)).map(
    ({ method, route }) => `${method} ${route.replaceAll(/\{.*?\}/g, "{}")}`,
  );
  expect(documented.sort()).toEqual(exported.sort());
  expect(documented).toContain("delete /api/v1/traces/{}");
});

test("what the API answers fits the document", async ({ request, project }) => {
  const cutOff = call({ finish: "length" });
  await project.send([cutOff, call({ failed: true })]);
  const document = JSON.parse(
    JSON.stringify(await fetchDocument(request)).replaceAll("#/components/schemas/", "#/$defs/"),
  );
  const checked = [];
  for (const { method, route, responses } of operationsOf(document)) {
    const address = route.replace("{trace_id}", cutOff.traceId);
    if (method !== "get" || address.includes("{")) continue;
    const response = await request.get(project.url(address));
    const [type] = response.headers()["content-type"].split(";");
    expect(response.status(), route).toBeLessThan(500);
    const described = (responses[response.status()] ?? document.components.responses.Problem).content[type];
    expect(described, `${route} answers ${type}`).toBeDefined();
    if (!/[/+]json$/.test(type)) continue;
    const schema = z.fromJSONSchema({ ...described.schema, $defs: document.components.schemas });
    expect(schema.safeParse(await response.json()).error?.issues, route).toBeUndefined();
    if (response.ok()) checked.push(route);
  }
  expect(checked).toEqual(expect.arrayContaining(["/api/v1/traces", "/api/v1/traces/{trace_id}", "/api/v1/metrics"]));
});
