import { groupBy } from "@/lib/base/group-by";
import { bestOf } from "@/lib/stats/lists";
import { commonest } from "./measures";
import type { CallRecord } from "./types";

// One operation often makes several kinds of call, each with a limit of its own. So a limit has changed only where
// one value gave way to another, and never merely because both occur.

const FEWEST_TRACES = 3;
/** A limit that was in use earlier on counts as back only after so many calls without it, and then with it. */
const LONG_RUN = 30;
/** A limit has given way when its share of the calls falls to this part of what it was. */
const GONE = 0.2;
/** Fewer of the earlier calls than this is an exception, such as a retry with more room. */
const USUAL = 0.15;

export interface LimitChange {
  /** The other limit. Null where none was set. */
  limit: number | null;
  /** The calls that had it. */
  calls: CallRecord[];
  /** The release that brought the change, if it came with one. */
  release: string | null;
}

function traceCount(calls: CallRecord[]): number {
  return new Set(calls.map(({ traceId }) => traceId)).size;
}

/** Where the calls without this limit end and its present use begins. */
function lastArrival(calls: CallRecord[], limit: number): { gapStart: number; arrival: number } | undefined {
  const positions = calls.flatMap((call, position) => (call.limit === limit ? [position] : []));
  const arrivals = positions.map((arrival, index) => ({ gapStart: (positions[index - 1] ?? -1) + 1, arrival }));
  const comeback = arrivals.slice(0, -LONG_RUN).findLast(({ gapStart, arrival }) => arrival - gapStart >= LONG_RUN);
  return comeback ?? arrivals[0];
}

/** The higher limit that this one replaced. */
export function limitBefore(calls: CallRecord[], limit: number): LimitChange | undefined {
  const found = lastArrival(calls, limit);
  if (!found) return undefined;
  const earlier = calls.slice(found.gapStart, found.arrival);
  const span = calls.slice(found.arrival, calls.findLastIndex((call) => call.limit === limit) + 1);
  const users = span.filter((call) => call.limit === limit);
  // Beside a canary the old limit lives on, but only in other releases.
  const releases = new Set(users.map(({ release }) => release));
  const since = span.filter(({ release }) => releases.has(release));
  const first = users[0]?.release ?? null;
  const release = earlier.slice(0, Math.ceil(earlier.length / 2)).some((call) => call.release === first) ? null : first;
  if (traceCount(users) < FEWEST_TRACES) {
    const others = calls.some((call) => call.release === release && call.limit !== limit);
    if (release === null || others) return undefined;
  }

  const replaced = [...groupBy(earlier, (call) => call.limit)].filter(([other, group]) => {
    const [was, is] = [
      group.length / earlier.length,
      since.filter((call) => call.limit === other).length / since.length,
    ];
    // A sender may only have begun to record a limit that was there all along.
    const higher = other === null ? group.some(({ output }) => (output ?? 0) > limit) : other > limit;
    return higher && traceCount(group) >= FEWEST_TRACES && was >= USUAL && is <= GONE * was;
  });
  const best = bestOf(replaced, ([, group]) => group.length);
  return best && { limit: best[0], calls: best[1], release };
}

/** The higher limit that has since replaced this one. */
export function limitAfter(calls: CallRecord[], limit: number): LimitChange | undefined {
  // In reverse, a limit that was raised looks like one that was lowered.
  const change = limitBefore(calls.toReversed(), limit);
  const lastUse = calls.findLastIndex((call) => call.limit === limit);
  if (!change?.limit || calls.indexOf(change.calls[0] as CallRecord) < lastUse) return undefined;
  const release = commonest(change.calls.map((call) => call.release))?.value ?? null;
  const isNew = !calls.some((call) => call.limit === limit && call.release === release);
  return { limit: change.limit, calls: change.calls.toReversed(), release: isNew ? release : null };
}
