import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modelTraces } from "./model-traces";

// `npm run bench -- collector` puts the same traces through a real Collector.
const config = readFileSync(new URL("../docs/collector/model-traces.yaml", import.meta.url), "utf8");
const [keys, scope] = Array.from(config.matchAll(/IsMatch\(.*, "(.*)"\)'/g), ([, pattern]) => new RegExp(pattern));
const passes = (span) => keys.test(Object.keys(span.attributes).join(" ")) || scope.test(span.scope.name);

test("the Collector's filter knows every sender", () => {
  const traces = modelTraces();
  expect(traces.length).toBeGreaterThan(50);
  expect(traces.filter(({ spans }) => !spans.some(passes)).map(({ source }) => source)).toEqual([]);
});

test("it does not take a request to a provider's host for a call", () => {
  const attributes = { "http.request.method": "GET", "server.address": "gen_ai.example", "app.openai.plan": "pro" };
  expect(passes({ attributes, scope: { name: "@opentelemetry/instrumentation-http" } })).toBe(false);
});
