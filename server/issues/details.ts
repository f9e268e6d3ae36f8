import { z } from "zod";
import type { QueryScope } from "@/db/core/scope";
import { changeDetails } from "@/db/issues/store";
import { typedLine } from "@/lib/alerts/schemas/fields";
import { ApiProblem } from "../api/problem";
import { httpUrl } from "../channels/sender";

const note = z
  .string("Give a text, or null.")
  .trim()
  .min(1, "Give a text, or null.")
  .max(2000, "Use at most 2,000 characters.")
  .regex(/^[^\0]*$/, "A note cannot hold a NUL character.");

const seen = z.string().nullish();

export const detailsBody = z.strictObject({
  owner: typedLine("the owner's name, or null", 120).nullish().describe("A person or a team"),
  ticket_url: httpUrl.nullish(),
  note: note.nullish(),
  was: z
    .strictObject({ owner: seen, ticket_url: seen, note: seen })
    .optional()
    .describe("The values that were edited. If a field that is given has another by now, the answer is 409"),
});

/** A field that is left out is kept, and null clears one. */
export function editDetails(scope: QueryScope, id: string, body: z.infer<typeof detailsBody>): Promise<void> {
  function edited(field: "owner" | "ticket_url" | "note", label: string, current: string | null): string | null {
    const [wanted, was] = [body[field], body.was?.[field]];
    if (wanted === undefined) return current;
    if (was === undefined || was === current || wanted === current) return wanted;
    throw new ApiProblem(409, `Someone has ${current === null ? "removed" : "changed"} the ${label} since you began.`);
  }
  return changeDetails(scope, id, ({ owner, ticketUrl, note }) => ({
    owner: edited("owner", "owner", owner),
    ticketUrl: edited("ticket_url", "ticket", ticketUrl),
    note: edited("note", "note", note),
  }));
}
