import { z } from "zod";
import { FilterError } from "@/lib/model/filter-error";
import { refuseUnknownKeys } from "@/lib/model/known-keys";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { parseListState } from "@/lib/traces/list-state";
import { MAX_VIEW_NAME_LENGTH, type SavedView, viewQuery } from "@/lib/views/view";
import { safeError } from "../runtime/safe-error";
import { ApiProblem } from "./problem";

const MAX_QUERY_LENGTH = 8000;
const UNIQUE_VIOLATION = "23505";

export const viewJson = z.object({ id: z.int(), name: z.string(), query: z.string() }).meta({ id: "SavedView" });

/** A whole link may be pasted in place of its query string. */
function normalized(query: string, context: z.RefinementCtx): string {
  try {
    const params = new URLSearchParams(query.replace(/^[^=]*\?/, ""));
    refuseUnknownKeys(params, { filters: true });
    return viewQuery(parseListState(DEFAULT_PROJECT, params));
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    context.addIssue({ code: "custom", message: error.message });
    return z.NEVER;
  }
}

export const viewInput = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1, "Give the view a name.")
    .max(MAX_VIEW_NAME_LENGTH, `A name has at most ${MAX_VIEW_NAME_LENGTH} characters.`),
  query: z
    .string()
    .max(MAX_QUERY_LENGTH)
    .describe("The filters, sort and order of /traces, as a query string")
    .transform(normalized),
});

export function refuseTakenName(error: unknown): never {
  if (safeError(error).code !== UNIQUE_VIOLATION) throw error;
  const message = "Another view has this name.";
  throw new ApiProblem(409, message, [{ field: "name", message }]);
}

/** Acts on the view that a path names. */
export async function withView(id: string, act: (id: number) => Promise<SavedView | null>): Promise<SavedView> {
  const view = /^\d{1,9}$/.test(id) ? await act(Number(id)) : null;
  if (!view) throw new ApiProblem(404, `There is no view "${id}" in this project.`);
  return view;
}
