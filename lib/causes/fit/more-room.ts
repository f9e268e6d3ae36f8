import { groupBy } from "@/lib/base/group-by";
import { isComplete, isCut } from "./measures";
import type { CallRecord } from "./types";

/** A retry may reword its prompt a little, or go to a model that counts it differently. */
const INPUT_SPREAD = 0.15;

export interface MoreRoom {
  /** Every call with a higher limit that followed a cut-off in its trace. None of them shows that the limit changed. */
  followers: Set<CallRecord>;
  /** Of those, the last answer to each request that was made again. It shows the length that the cut-off hid. */
  retries: CallRecord[];
}

/** What followed the cut-offs at this limit. */
export function triedWithMoreRoom(calls: CallRecord[], limit: number | null): MoreRoom {
  const found: MoreRoom = { followers: new Set(), retries: [] };
  if (limit === null) return found;
  for (const trace of groupBy(calls, ({ traceId }) => traceId).values()) {
    const cuts: CallRecord[] = [];
    const retryOf = new Map<CallRecord, CallRecord>();
    for (const call of trace) {
      if (call.limit === limit && isCut(call)) cuts.push(call);
      if (cuts.length === 0 || (call.limit ?? Infinity) <= limit) continue;
      found.followers.add(call);
      const cut = cuts.findLast(({ input }) => input && Math.abs((call.input ?? 0) - input) <= input * INPUT_SPREAD);
      const known = cut && retryOf.get(cut);
      // Once it has a whole answer, a further call is another request.
      if (cut && !(known && isComplete(known)) && (isCut(call) || isComplete(call))) retryOf.set(cut, call);
    }
    found.retries.push(...retryOf.values());
  }
  return found;
}
