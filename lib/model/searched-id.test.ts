import { expect, test } from "vitest";
import { bareSearch, searchedId } from "./searched-id";

const traceId = "0af7651916cd43dd8448eb211c80319c";
const spanId = "b7ad6b7169203331";

test.each([
  traceId.toUpperCase(),
  "0af76519-16cd-43dd-8448-eb211c80319c",
  `"${traceId}"`,
  `“${traceId}”`,
  `trace_id=${traceId}`,
  `Trace ID: ${traceId}`,
  `"traceId": "${traceId}",`,
  `00-${traceId}-${spanId}-01`,
  `traceparent: 00-${traceId}-${spanId}-01`,
  `level=error span_id=${spanId} trace_id=${traceId} msg="no answer"`,
  `http://localhost:4318/traces/${traceId}?span=${spanId}`,
  `https://lastword.example/traces?outcome=truncated&trace=${traceId}`,
  `http://localhost:16686/trace/${traceId}`,
])("%s names a trace", (q) => {
  expect(searchedId({ q })).toEqual({ traceId });
});

test.each([spanId, `'${spanId.toUpperCase()}'`, `span_id=${spanId}`])("%s names a span", (q) => {
  expect(searchedId({ q })).toEqual({ spanId });
});

test.each(["checkout", `GET /orders/${traceId}`, `${traceId}0`, `trace_id=${traceId}0`])("%s names neither", (q) => {
  expect(searchedId({ q })).toBeNull();
});

test.each([
  ["user.id=Ada", "Ada"],
  ['"session_id": "s:1",', "s:1"],
  ["auth0|5f7c", "auth0|5f7c"],
  ["POST /chat", "POST /chat"],
])("%s is bare as %s", (q, bare) => {
  expect(bareSearch({ q })).toBe(bare);
});
