import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Turns the API's zod schemas into JSON Schema, and gathers those named with `.meta({ id })` as components. */
export class Schemas {
  readonly components: Record<string, JsonSchema> = {};

  /** A request is described as it is sent, before defaults apply, so a named schema has a second form for it. */
  convert(schema: z.ZodType, io: "input" | "output", owner: string): JsonSchema {
    // Wrapped, since a named schema at the root would be written out in place.
    const converted = z.toJSONSchema(z.object({ root: schema }), {
      io,
      unrepresentable: "any",
      override: ({ zodSchema, jsonSchema }) => simplify(zodSchema, jsonSchema, io),
    });
    const nameOf = (id: string): string => id.replace(/^__schema/, owner) + (io === "input" ? "Input" : "");
    const { properties, $defs = {} } = JSON.parse(JSON.stringify(converted), (key, value) =>
      key === "$ref" ? `#/components/schemas/${nameOf(value.replace("#/$defs/", ""))}` : value,
    );
    for (const [id, { id: _, ...definition }] of Object.entries<JsonSchema>($defs)) {
      const known = this.components[nameOf(id)];
      if (known && JSON.stringify(known) !== JSON.stringify(definition)) throw new Error(`Two schemas are named ${id}`);
      this.components[nameOf(id)] = definition;
    }
    return properties.root;
  }
}

function simplify({ _zod }: z.core.$ZodType, json: JsonSchema, io: "input" | "output"): void {
  if (_zod.def.type === "date") Object.assign(json, { type: "string", format: "date-time" });
  if (json.format === "date-time" || json.format === "uuid") delete json.pattern;
  if (json.minimum === Number.MIN_SAFE_INTEGER) delete json.minimum;
  if (json.maximum === Number.MAX_SAFE_INTEGER) delete json.maximum;
  // Later versions add fields to replies, and a generated client must not reject those.
  if (io === "output" && json.additionalProperties === false) delete json.additionalProperties;
}
