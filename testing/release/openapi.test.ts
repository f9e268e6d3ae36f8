import { expect, test } from "vitest";
import { openApiDocument } from "@/server/openapi/document";
import { OPERATIONS } from "@/server/operations";
import { readFixture } from "./fixture";

const release = readFixture("openapi.json");
const today = JSON.parse(JSON.stringify(openApiDocument(OPERATIONS, "http://localhost")));

/** One line for each thing that a program may rely on, and for each thing that it must send. */
function termsOf(document) {
  const [offered, required] = [new Set(), new Set()];
  const resolve = (node) =>
    node.$ref
      ? resolve(
          node.$ref
            .split("/")
            .slice(1)
            .reduce((at, key) => at[key], document),
        )
      : node;

  function walk(node, place, isInput, above = []) {
    const schema = resolve(node);
    if (above.includes(schema)) return;
    const into = (inner, at) => walk(inner, at, isInput, [...above, schema]);
    offered.add(place);
    if (isInput) {
      for (const value of schema.enum ?? ("const" in schema ? [schema.const] : [])) offered.add(`${place} = ${value}`);
      for (const key of schema.required ?? []) required.add(`${place}.${key}`);
    }
    for (const [key, inner] of Object.entries(schema.properties ?? {})) into(inner, `${place}.${key}`);
    for (const inner of [schema.anyOf, schema.oneOf, schema.allOf].flat()) if (inner) into(inner, place);
    if (schema.items) into(schema.items, `${place}[]`);
    if (typeof schema.additionalProperties === "object") into(schema.additionalProperties, `${place}.*`);
  }

  for (const [route, methods] of Object.entries(document.paths)) {
    for (const [method, { operationId, parameters, requestBody, responses }] of Object.entries(methods)) {
      const name = `${method} ${route}`;
      offered.add(name).add(`${name} is ${operationId}`);
      for (const parameter of parameters.map(resolve)) {
        walk(parameter.schema, `${name} parameter.${parameter.name}`, true);
        if (parameter.required) required.add(`${name} parameter.${parameter.name}`);
      }
      offered.add(`${name} parameter`);
      if (requestBody) walk(requestBody.content["application/json"].schema, `${name} body`, true);
      for (const [status, response] of Object.entries(responses)) {
        for (const [type, { schema }] of Object.entries(resolve(response).content)) {
          walk(schema, `${name} ${status} ${type} reply`, false);
        }
      }
    }
  }
  return { offered, required };
}

function breaksIn(document) {
  const [then, now] = [termsOf(release), termsOf(document)];
  const isOfOldInput = (term) => then.offered.has(term.replace(/\.[^.]*$/, ""));
  return [
    ...[...then.offered].filter((term) => !now.offered.has(term)).map((term) => `missing: ${term}`),
    ...[...now.required]
      .filter((term) => !then.required.has(term) && isOfOldInput(term))
      .map((term) => `required: ${term}`),
  ];
}

test("every route, parameter and field of the release is still there, and none is newly required", () => {
  expect(breaksIn(today)).toEqual([]);
});

test("a lost route, parameter or reply field, and a new demand, are each noticed", () => {
  const changed = structuredClone(release);
  delete changed.paths["/api/v1/disk-use"];
  changed.components.parameters.model.name = "models";
  delete changed.components.schemas.SavedView.properties.query;
  changed.paths["/api/v1/projects"].post.requestBody.content["application/json"].schema.required.push("name");
  expect(breaksIn(changed)).toEqual(
    expect.arrayContaining([
      "missing: get /api/v1/disk-use",
      "missing: get /api/v1/traces parameter.model",
      "missing: get /api/v1/views 200 application/json reply.views[].query",
      "required: post /api/v1/projects body.name",
    ]),
  );
});
