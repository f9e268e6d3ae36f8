import { readdirSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { startReceiver } from "@/testing/receiver";
import { ROOT } from "./support/command";
import { call, expect, test } from "./support/test";

// None is an address, so that no channel made here can reach anything but the test's own receiver.
const ODD_TEXT = [
  ...[
    "",
    " ",
    "\0",
    "a\0b",
    "\ud83d",
    "'\"\\;--",
    "%",
    "%_\\",
    "{}",
    "{a,b}",
    "__proto__",
    "constructor",
    "é".repeat(300),
  ],
  ...[
    "-1",
    "0",
    "1.5",
    "1e400",
    "NaN",
    "2147483648",
    "9".repeat(30),
    "99999999999d",
    "0m",
    "f".repeat(16),
    "f".repeat(32),
  ],
  ...[
    "0000-01-01T00:00:00Z",
    "9999-12-31T23:59:59Z",
    "2026-02-30T00:00:00Z",
    "+275760-09-13T00:00:00Z",
    "1970-01-01T00:00:00Z",
  ],
  ...[
    `time_desc_after_${"9".repeat(15)}_${"f".repeat(32)}`,
    "00000000-0000-4000-8000-000000000000",
    "user=%00",
    "range=0m",
  ],
];
const oddText = fc.constantFrom(...ODD_TEXT);
const oddValue = fc.oneof(
  { arbitrary: oddText, weight: 4 },
  fc.constantFrom(null, true, -1, 0, 0.5, 2 ** 31, 2 ** 53, 1e308, [], {}, [null]),
  oddText.map((text) => [text]),
);
/** These act on more than the request's own data. */
const LEFT_OUT = ["post /api/v1/demo", "delete /api/v1/project", "post /api/v1/projects"];
const PAGE_KEYS =
  "range from to q outcome cause user service attr.a cursor sort order trace span state offset page".split(" ");

async function seed(request, project, receiverUrl) {
  const cutOff = call({ finish: "length", attributes: { "session.id": "s1" } });
  await project.send([cutOff, call({ failed: true }), call()]);
  const idOf = async (route, data) => (await (await request.post(project.url(`/api/v1/${route}`), { data })).json()).id;
  const issues = async () => (await (await request.get(project.url("/api/v1/issues"))).json()).issues;
  await expect.poll(issues).not.toEqual([]);
  const ids = {
    traces: cutOff.traceId,
    issues: (await issues())[0].id,
    channels: await idOf("channels", { type: "webhook", name: "hook", url: receiverUrl }),
    "alert-rules": await idOf("alert-rules", { name: "rule", metric: "truncated_rate", threshold: 0.9 }),
    incidents: await idOf("incidents", { title: "incident", filter: "outcome=truncated" }),
    causes: "output_truncated",
    sessions: "s1",
  };
  expect(Object.values(ids)).not.toContain(undefined);
  return { ...ids, rules: ids["alert-rules"] };
}

/** A value that passes this schema, or comes close. */
function plausible(schema, document, receiverUrl, key = "") {
  const inner = (next, name = key) => plausible(next, document, receiverUrl, name);
  if (schema.$ref) return inner(document.components.schemas[schema.$ref.split("/").at(-1)]);
  if (schema.anyOf ?? schema.oneOf) return inner((schema.anyOf ?? schema.oneOf)[0]);
  if (schema.properties)
    return Object.fromEntries(Object.entries(schema.properties).map(([name, part]) => [name, inner(part, name)]));
  const named = { url: receiverUrl, filter: "", query: "outcome=truncated" }[key];
  const typed = { string: "name", integer: 1, number: 0.5, boolean: true, array: [] }[schema.type];
  const time = schema.format === "date-time" ? new Date(Date.now() + 60_000).toISOString() : undefined;
  return schema.const ?? schema.enum?.[0] ?? named ?? time ?? typed;
}

function withIds(route, ids, odd) {
  const own = (_, folder) =>
    `${folder}/${encodeURIComponent((odd?.trim() ? odd : (ids[folder] ?? "1")).toWellFormed())}`;
  return route.replaceAll(/([\w-]+)\/[{[][^/]+/g, own);
}

test("no value in a path, a query or a body makes the API fail", async ({ request, project }) => {
  const receiver = await startReceiver();
  const ids = await seed(request, project, receiver.url);
  const document = await (await request.get("/api/v1/openapi.json")).json();
  const statuses = new Map<string, number>();
  for (const [route, methods] of Object.entries(document.paths)) {
    for (const [method, { parameters = [], requestBody }] of Object.entries(methods)) {
      if (LEFT_OUT.includes(`${method} ${route}`) || !route.startsWith("/api/v1/")) continue;
      const schema = requestBody?.content["application/json"]?.schema;
      const body = schema && plausible(schema, document, receiver.url);
      const named = parameters.map((one) => one.name ?? one.$ref.split("/").at(-1));
      const places = [
        ...(route.includes("{") ? [["path"]] : []),
        ...named.filter((name) => name !== "project" && !route.includes(`{${name}}`)).map((name) => ["query", name]),
        ...Object.keys(body ?? {}).map((name) => ["body", name]),
      ];
      if (places.length === 0) continue;
      const numRuns = Math.min(places.length * (body ? 10 : 3), 80);
      for (const [[place, name], text, value] of fc.sample(fc.tuple(fc.constantFrom(...places), oddText, oddValue), {
        seed: statuses.size,
        numRuns,
      })) {
        const query = new URLSearchParams({
          ...(named.includes("outcome") && { outcome: "truncated" }),
          ...(place === "query" && { [name]: text }),
        });
        const address = `${withIds(route, ids, place === "path" ? text : undefined)}?${query}`;
        const data = body && JSON.stringify({ ...body, ...(place === "body" && { [name]: value }) });
        const response = await request.fetch(project.url(address), {
          method,
          data,
          headers: { "content-type": "application/json" },
        });
        statuses.set(
          `${method} ${address} ${place === "body" ? JSON.stringify({ [name]: value }) : ""}`,
          response.status(),
        );
      }
    }
  }
  await receiver[Symbol.asyncDispose]();
  expect([...statuses].filter(([, status]) => status >= 500).map(([sent]) => sent.slice(0, 200))).toEqual([]);
  expect([...statuses.values()]).toEqual(expect.arrayContaining([200, 201, 400, 404]));
});

test("no value in a path or a query makes a page fail", async ({ request, project }) => {
  const receiver = await startReceiver();
  const ids = await seed(request, project, receiver.url);
  const routes = readdirSync(path.join(ROOT, "app", "(dashboard)"), { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "page.tsx" && !file.startsWith("settings"))
    .map((file) => path.posix.join("/", path.dirname(file)));
  const visits = fc.tuple(fc.constantFrom(...routes), fc.constantFrom("path", ...PAGE_KEYS), oddText);
  const failed = [];
  for (const [route, key, text] of fc.sample(visits, { seed: 1, numRuns: 200 })) {
    const address = `${withIds(route, ids, key === "path" ? text : undefined)}?${new URLSearchParams({ [key]: text })}`;
    const response = await request.get(project.url(address));
    // An error after the first bytes shows only as a numbered digest in the stream.
    if (response.status() >= 500 || /digest\\?":\\?"\d/.test(await response.text())) failed.push(address.slice(0, 200));
  }
  await receiver[Symbol.asyncDispose]();
  expect(failed).toEqual([]);
});
