import { z } from "zod";
import { formatNumber } from "@/lib/base/format";
import { FilterError } from "@/lib/model/filter-error";
import { normalizeScope } from "../scope";

export const isoTime = z.iso.datetime();

/** One line that a person typed. */
export function typedLine(what: string, maxLength: number): z.ZodString {
  return z
    .string(`Give ${what}.`)
    .trim()
    .min(1, `Give ${what}.`)
    .max(maxLength, `Use at most ${formatNumber(maxLength)} characters.`)
    .regex(/^[^\p{Cc}\u2028\u2029]*$/u, "Keep it to one line, with no control characters.");
}

export function wholeNumber(min: number, max: number): z.ZodInt {
  const error = `Use a whole number from ${formatNumber(min)} to ${formatNumber(max)}.`;
  return z.int({ error, abort: true }).min(min, error).max(max, error);
}

export function oneOf<const Names extends readonly string[]>(names: Names): z.ZodEnum<{ [N in Names[number]]: N }> {
  return z.enum(names, `Use one of: ${names.join(", ")}.`);
}

export const scopeField = z
  .string("Give a query string, such as service=checkout.")
  .max(4000, "Use at most 4,000 characters.")
  .transform((text, context) => {
    try {
      return normalizeScope(text);
    } catch (error) {
      if (!(error instanceof FilterError)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  })
  .describe("A query string as on /traces. Its time is ignored");
