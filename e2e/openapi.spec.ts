import { Validator } from "@seriousme/openapi-schema-validator";
import { z } from "zod";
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

test("each path answers the documented methods, and no other", async ({ request }) => {
  const { paths } = await fetchDocument(request);
  expect(paths["/api/v1/traces/{trace_id}"]).toHaveProperty("delete");
  for (const [route, operations] of Object.entries(paths)) {
    const address = route.replaceAll(/\{.*?\}/g, "any");
    const methods = Object.keys(operations).map((method) => method.toUpperCase());
    const allow = [...methods, ...(methods.includes("GET") ? ["HEAD"] : []), "OPTIONS"].sort().join(", ");
    for (const [method, status] of Object.entries({ OPTIONS: 204, PUT: 405 })) {
      const response = await request.fetch(address, { method });
      expect([response.status(), response.headers().allow], `${method} ${route}`).toEqual([status, allow]);
    }
  }
});

test("HEAD answers as GET does, and an unknown path is a problem", async ({ request }) => {
  const head = await request.head("/api/v1/views");
  expect([head.status(), head.headers()["content-type"], await head.text()]).toEqual([200, "application/json", ""]);
  expect((await request.head("/api/v1/demo")).status()).toBe(405);
  expect((await request.delete("/api/v1/traces/export")).status()).toBe(405);
  for (const address of ["/api/v1/nothing", "/api/v1/views/1/more", "/api/v1/openapi-json"]) {
    expect(await (await request.get(address)).json(), address).toMatchObject({ status: 404 });
  }
});

test("what the API answers fits the document", async ({ request, project }) => {
  const cutOff = call({ finish: "length" });
  await project.send([cutOff, call({ failed: true })]);
  const document = JSON.parse(
    JSON.stringify(await fetchDocument(request)).replaceAll("#/components/schemas/", "#/$defs/"),
  );
  const checked = [];
  for (const { method, route, responses } of operationsOf(document)) {
    const address = route.replace("{trace_id}", cutOff.traceId).replace("{cause}", "output_truncated");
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
