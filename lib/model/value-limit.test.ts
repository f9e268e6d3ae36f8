import { expect, test } from "vitest";
import { MAX_NEW_VALUES_PER_DIMENSION, ValueLimit } from "./value-limit";

test("a service with an id in every name overflows, and costs neither known names nor other services", () => {
  const limit = new ValueLimit([{ service: "noisy", dimension: "operation", value: "checkout" }]);
  const filed = (service, operation) => limit.apply({ service, operation }).operation;
  for (let n = 0; n < MAX_NEW_VALUES_PER_DIMENSION; n++) expect(filed("noisy", `order ${n}`)).toBe(`order ${n}`);
  expect(filed("noisy", "one more")).toBe("(other)");
  expect(filed("noisy", "order 3")).toBe("order 3");
  expect(filed("noisy", "checkout")).toBe("checkout");
  expect(filed("quiet", "one more")).toBe("one more");
});
