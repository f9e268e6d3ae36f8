import { z } from "zod";
import { ATTRIBUTE_PREFIX } from "./filter";
import type { OwnName } from "./own-dimensions";

/** One of these names, or that of any dimension that a project could have. */
export function nameOrOwn<const Name extends string>(
  names: readonly Name[],
): z.ZodType<Name | OwnName, Name | OwnName> {
  const own = z.templateLiteral([ATTRIBUTE_PREFIX, z.string()]).describe("A dimension of the project's own");
  return z.union(
    [z.enum(names), own],
    `Use one of: ${names.join(", ")}, or attr.<key> for a dimension of the project's own.`,
  );
}
