import { expect, test } from "vitest";
import { ALLOWANCES, LIMITED_DIMENSIONS, OWN_ALLOWANCES, ValueLimit } from "./value-limit";

test("a service with an id in every name overflows, and costs neither known names nor other services", () => {
  const limit = new ValueLimit([{ service: "noisy", dimension: "operation", value: "checkout" }]);
  const filed = (service, operation) => limit.apply({ service, operation }).operation;
  for (let n = 0; n < ALLOWANCES.runs.service; n++) expect(filed("noisy", `order ${n}`)).toBe(`order ${n}`);
  expect(filed("noisy", "one more")).toBe("(other)");
  expect(filed("noisy", "order 3")).toBe("order 3");
  expect(filed("noisy", "checkout")).toBe("checkout");
  expect(filed("quiet", "one more")).toBe("one more");
});

test.each(["call", "trace"])("names of %ss that use up the project's allowance crowd out nothing else", (kind) => {
  const limit = new ValueLimit([]);
  const names = Array.from({ length: 60_000 }, (_, n) => ({ kind, service: `web ${n % 60}`, operation: `page ${n}` }));
  const admitted = names.filter((series) => limit.apply(series).operation !== "(other)");
  expect(admitted).toHaveLength(ALLOWANCES[kind === "call" ? "runs" : "others"].project);

  const rollout = { kind: "call", model: "gpt-5", provider: "openai", release: "v2", environment: "eu" };
  for (const series of [
    { ...rollout, service: "web 1", operation: "page 1" },
    { ...rollout, service: "assistant", operation: "answer" },
  ])
    expect(limit.apply(series)).toEqual(series);
});

test("traces without calls leave their own service room for the names of its runs", () => {
  const limit = new ValueLimit([]);
  for (let n = 0; n < 2000; n++) limit.apply({ kind: "trace", service: "shop", operation: `page ${n}` });
  const filed = (given) => limit.apply({ service: "shop", ...given }).operation;
  expect(filed({ kind: "trace", operation: "one more" })).toBe("(other)");
  expect(filed({ kind: "call", operation: "answer" })).toBe("answer");
  expect(filed({ kind: "trace", agent_only: true, operation: "plan" })).toBe("plan");
});

test("five dimensions of a project's own add up, and a restart grants them no more", () => {
  const names = ["attr.a", "attr.b", "attr.c", "attr.d", "attr.e"];
  const ownOf = (n) => Object.fromEntries(names.map((name, digit) => [name, `${Math.floor(n / 7 ** digit) % 7}`]));
  const blank = Object.fromEntries(LIMITED_DIMENSIONS.map((dimension) => [dimension, null]));
  const filed = new Map();
  const fill = (limit, order) => {
    for (let n = 0; n < 7 ** 5; n++) {
      const series = limit.apply({ ...blank, kind: "call", ...ownOf(order(n)) });
      filed.set(`${names.map((name) => series[name])}`, { service: null, own: series, spent: "runs" });
    }
  };
  fill(new ValueLimit([], names), (n) => n);
  fill(new ValueLimit([], names, [...filed.values()]), (n) => 7 ** 5 - 1 - n);
  expect(filed.size).toBeGreaterThan(OWN_ALLOWANCES.runs.service);
  expect(filed.size).toBeLessThanOrEqual(5 * OWN_ALLOWANCES.runs.service + 1);
});
