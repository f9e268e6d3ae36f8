import { expect, test, vi } from "vitest";
import { remembering } from "./remembering";

test("a short text is worked out once, until so many others came that it is forgotten", () => {
  const compute = vi.fn((text: string) => text.trim());
  const trim = remembering(compute);
  expect([" ", " ", "a".repeat(201), "a".repeat(201)].map(trim).map(({ length }) => length)).toEqual([0, 0, 201, 201]);
  expect(compute).toHaveBeenCalledTimes(3);
  for (let other = 0; other < 10_000; other++) trim(String(other));
  compute.mockClear();
  trim(" ");
  expect(compute).toHaveBeenCalledOnce();
});
