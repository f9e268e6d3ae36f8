import { z } from "zod";
import { pastRetention } from "@/db/counts/expired";
import { parseFilter } from "@/lib/model/filter";
import type { RequestScope } from "../access/request-scope";

export const pastRetentionJson = z
  .object({ note: z.string(), calls_from: z.iso.datetime(), calls_to: z.iso.datetime(), traces_from: z.iso.datetime() })
  .meta({ id: "PastRetention" })
  .optional()
  .describe("Where the range begins before the retention: what the reply really covers");

/** With `history`, for a reply that reads the hourly counts which outlive the traces. */
export async function readPastRetention(
  scope: RequestScope,
  history = false,
  grouped: string[] = [],
): Promise<z.infer<typeof pastRetentionJson>> {
  const past = await pastRetention(scope, parseFilter(scope.query), history, grouped);
  if (!past) return undefined;
  const { note, calls, tracesFrom } = past;
  return {
    note,
    calls_from: calls.from.toISOString(),
    calls_to: calls.to.toISOString(),
    traces_from: tracesFrom.toISOString(),
  };
}
