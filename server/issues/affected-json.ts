import { z } from "zod";
import type { ExportColumns } from "@/lib/export/columns";
import type { Affected, AffectedKey } from "@/lib/issues/types";

export const affectedJson = z.object({
  id: z.string().describe("The user's or the session's id"),
  bad_runs: z.int(),
  cost: z.number().nullable().describe("Of those runs, in US dollars. Null when none has a price"),
  unpriced_tokens: z.int().describe("Their tokens that `cost` leaves out"),
  first_seen: z.iso.datetime(),
  last_seen: z.iso.datetime(),
});
type AffectedJson = z.infer<typeof affectedJson>;

export function toAffectedJson({ id, runs, cost, unpricedTokens, firstSeen, lastSeen }: Affected): AffectedJson {
  return {
    id,
    bad_runs: runs,
    cost,
    unpriced_tokens: unpricedTokens,
    first_seen: firstSeen.toISOString(),
    last_seen: lastSeen.toISOString(),
  };
}

/** The same fields, with `id` under the name of what it identifies. */
export function affectedColumns(by: AffectedKey): ExportColumns<AffectedJson> {
  const fields = affectedJson.keyof().options;
  return Object.fromEntries(fields.map((field) => [field === "id" ? by : field, (row: AffectedJson) => row[field]]));
}
