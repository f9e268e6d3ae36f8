import { expect, test } from "vitest";
import { z } from "zod";
import { sampleOf } from "./sample";

const Tree: z.ZodType = z.object({
  name: z.string(),
  children: z.array(z.lazy(() => Tree)),
  next: z.lazy(() => Tree).nullable(),
});

test.each<z.ZodType>([
  z.object({ kind: z.enum(["a", "b"]), tag: z.literal(3), note: z.string().nullable(), ok: z.boolean() }),
  z.object({
    share: z.number().gt(0).lt(1),
    age: z.int().min(18),
    debt: z.int().negative(),
    lot: z.int().multipleOf(12),
  }),
  z.object({ short: z.string().max(3), long: z.string().min(80), at: z.iso.datetime(), id: z.uuid(), mail: z.email() }),
  z.object({
    rows: z.array(z.tuple([z.string(), z.number()])).min(3),
    either: z.union([z.null(), z.object({ a: z.int() })]),
  }),
  z.intersection(z.object({ a: z.string() }), z.object({ b: z.number() })),
  Tree,
])("a sample fits its schema %#", (schema) => {
  expect(schema.safeParse(sampleOf(z.toJSONSchema(schema), "some text")).error).toBeUndefined();
});

test("Gemini's dialect is read too", () => {
  const schema = { type: "OBJECT", properties: { tags: { type: "ARRAY", minItems: "2", items: { type: "STRING" } } } };
  expect(sampleOf(schema, "x")).toEqual({ tags: ["x", "x"] });
});
