import { z } from "zod";
import { comparisonSchema } from "../api/compare-json";

const verdictSchema = comparisonSchema.pick({ verdict: true, sentence: true });
const detailsSchema = comparisonSchema
  .pick({ notes: true, candidate: true, baseline: true, routes: true, link: true })
  .extend({ past_retention: z.object({ note: z.string() }).optional() });

export type Details = z.infer<typeof detailsSchema>;
export type Reply = z.infer<typeof verdictSchema> & { details?: Details };

/** A server of another version may give details that this one cannot read. Its verdict stands all the same. */
export function parseReply(body: unknown): Reply | undefined {
  const verdict = verdictSchema.safeParse(body).data;
  return verdict && { ...verdict, details: detailsSchema.safeParse(body).data };
}
