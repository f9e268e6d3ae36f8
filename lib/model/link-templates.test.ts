import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linkTemplateProblem, SPAN_PLACEHOLDERS, spanLinks, TRACE_PLACEHOLDERS, traceLinks } from "./link-templates";

const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
const SPAN_ID = "b7ad6b7169203331";
const DOCS = readFileSync("docs/guides/projects.md", "utf8");

function linksOf(url, dimensions = {}) {
  const root = { span: { spanId: "1".repeat(16), parentSpanId: null, attributes: {} }, dimensions: { service: "web" } };
  const child = {
    span: { spanId: SPAN_ID, parentSpanId: root.span.spanId, attributes: { "gen_ai.response.id": "r/1", n: 0 } },
    dimensions: { service: "worker", ...dimensions },
    resourceIndex: 0,
  };
  const trace = {
    traceId: TRACE_ID,
    startTime: new Date(1000),
    durationMs: 1.5,
    spans: [child, root],
    resources: [{ host: "h" }],
  };
  const templates = [{ name: "Tool", url }];
  expect(linkTemplateProblem(url)).toBeNull();
  return [traceLinks(templates, trace), spanLinks(templates, trace, child)].map(([link]) => link?.url);
}

test.each([
  ["javascript:alert(1)//https://a.example/", "starts with http"],
  ["//a.example/{trace_id}", "starts with http"],
  ["https://{service}/", "Write out the host"],
  ["https://a.example{service}/", "Write out the host"],
  ["https://a.example:{user}@b.example/", "Write out the host"],
  ["https:///{service}", "Write out the host"],
  ["https://\t/{service}", "cannot hold a space"],
  ["https://\\/{service}", "a backslash"],
  ["https://a.example/\0", "control character"],
  ["https://me:secret@a.example/", "password"],
  ["https://a.example:99999/", "port is not valid"],
  ["https://a.example/{traceId}", "{traceId} is not a placeholder. Use one of: trace_id"],
  ["https://a.example/{constructor}", "{constructor} is not a placeholder"],
  ["https://a.example/{attr.}", "{attr.} is not a placeholder"],
  ["https://a.example/{trace_id", "no partner"],
])("%j is refused", (url, problem) => {
  expect(linkTemplateProblem(url)).toContain(problem);
});

test.each([
  ["{service}?from={start_ms}&to={end_ms}", "web?from=1000&to=1002", undefined],
  ["{session}", "s%201", undefined],
  ["{service}/{attr.gen_ai.response.id}/{attr.n}/{attr.host}/{attr.tenant}", undefined, "worker/r%2F1/0/h/acme"],
  ["{user}", undefined, undefined],
  ["{span_id}/{model}", undefined, undefined],
  ["{attr.constructor}", undefined, undefined],
  ["{release}/x", undefined, undefined],
])("%s gives the trace %s and the span %s", (path, ...expected) => {
  const links = linksOf(`https://a.example/${path}`, { session: "s 1", release: "..", kept: { tenant: "acme" } });
  expect(links).toEqual(expected.map((tail) => tail && `https://a.example/${tail}`));
});

test("any value arrives as itself, and changes nothing around it", () => {
  const values = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: "binary", minLength: 1 }));
  fc.assert(
    fc.property(values, (session) => {
      fc.pre(session !== "." && session !== "..");
      const { host, pathname, searchParams, hash } = new URL(
        linksOf("https://a.example/{session}?s={session}", { session })[0],
      );
      expect([host, pathname.split("/").map(decodeURIComponent), [...searchParams], hash]).toEqual([
        "a.example",
        ["", session],
        [["s", session]],
        "",
      ]);
    }),
    { seed: 1 },
  );
});

test.each([
  [
    "Langfuse",
    `/project/PROJECT_ID/traces/${TRACE_ID}`,
    `/project/PROJECT_ID/traces/${TRACE_ID}?observation=${SPAN_ID}`,
  ],
  ["Phoenix", `/redirects/traces/${TRACE_ID}`, `/redirects/spans/${SPAN_ID}`],
  ["Jaeger", `/trace/${TRACE_ID}`, `/trace/${TRACE_ID}?uiFind=${SPAN_ID}`],
])("the docs' templates for %s lead to its pages", (tool, ofTrace, ofSpan) => {
  const [, forTrace, , forSpan] = DOCS.split("\n")
    .find((line) => line.startsWith(`| ${tool} `))
    .split("`");
  const { origin } = new URL(forTrace);
  expect(linksOf(forTrace)).toEqual([origin + ofTrace, undefined]);
  expect(linksOf(forSpan)).toEqual([undefined, origin + ofSpan]);
});

test("the docs name every placeholder", () => {
  for (const name of [...TRACE_PLACEHOLDERS, ...SPAN_PLACEHOLDERS]) expect(DOCS).toContain(`\`{${name}}\``);
});
