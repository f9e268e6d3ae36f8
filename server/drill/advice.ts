import { CAUSE_GUIDES } from "@/lib/causes";
import type { Fix } from "@/lib/causes/types";
import { type Advice, DRILLS, type DrillName } from "./drills";
import { type Handling, isMishandling } from "./judge";

export interface Steps {
  fixes: Pick<Fix, "title" | "body">[];
  /** The page that has them with code. */
  page: string;
}

const LIMIT_LOOP = {
  title: "Give the loop a limit",
  body: "Count its turns or tries, and fail openly at the limit. If it has one above --max-requests, raise that.",
};

/** The fix steps for a mishandling, from the pages under /causes. */
export function stepsFor(name: DrillName, handling: Handling): Steps | undefined {
  if (!isMishandling(handling)) return undefined;
  const [cause, ...ids]: Advice =
    handling === "resent_declined" ? ["declined_retried", "stop-retrying", "change-something"] : DRILLS[name].advice;
  const fixes = CAUSE_GUIDES[cause].fixes.filter(({ id }) => ids.includes(id));
  const first = handling === "looped" ? [LIMIT_LOOP] : [];
  return { fixes: [...first, ...fixes], page: `/causes/${cause}` };
}
