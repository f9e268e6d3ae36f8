import { groupBy } from "@/lib/base/group-by";
import { limitShift } from "@/lib/model/call-sites";
import { bestOf } from "@/lib/stats/lists";
import { commonest, isCut } from "./measures";
import type { CallRecord } from "./types";

// Calls that look alike may still have several limits. So a limit has changed only where
// one value gave way to another, and never merely because both occur.

const FEWEST_TRACES = 3;
/** A limit that was in use earlier on counts as back only after so many calls without it, and then with it. */
const LONG_RUN = 30;
/** A limit has given way when its share of the calls falls to this part of what it was. */
const GONE = 0.2;
/** Fewer of the earlier calls than this is an exception, such as a retry with more room. */
const USUAL = 0.15;
/** So many calls with a limit must be missing from a stretch for that to be no chance. */
const LEAST_MISSING = 10;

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

function shareWith(calls: CallRecord[], limit: number | null): number {
  return calls.filter((call) => call.limit === limit).length / calls.length;
}

/** Where the calls without this limit end and its present use begins. */
function lastArrival(calls: CallRecord[], limit: number): { gapStart: number; arrival: number } | undefined {
  const positions = calls.flatMap((call, position) => (call.limit === limit ? [position] : []));
  const arrivals = positions.map((arrival, index) => ({ gapStart: (positions[index - 1] ?? -1) + 1, arrival }));
  const comeback = arrivals.slice(0, -LONG_RUN).findLast(({ gapStart, arrival }) => arrival - gapStart >= LONG_RUN);
  return comeback ?? arrivals[0];
}

/** The higher limit that this one replaced as it came into use. */
function replacedOnArrival(calls: CallRecord[], limit: number): LimitChange | undefined {
  const found = lastArrival(calls, limit);
  if (!found) return undefined;
  const earlier = calls.slice(found.gapStart, found.arrival);
  const span = calls.slice(found.arrival, calls.findLastIndex((call) => call.limit === limit) + 1);
  const users = span.filter((call) => call.limit === limit);
  // Beside a canary the old limit lives on, but only in other releases.
  const releases = new Set(users.map(({ release }) => release));
  const since = span.filter(({ release }) => releases.has(release));
  // A stray call with the limit, such as another site's, does not date the change.
  const byRelease = [...groupBy(users, ({ release }) => release).values()];
  const first = (byRelease.find((own) => traceCount(own) >= FEWEST_TRACES) ?? users)[0]?.release ?? null;
  const release = earlier.slice(0, Math.ceil(earlier.length / 2)).some((call) => call.release === first) ? null : first;
  if (traceCount(users) < FEWEST_TRACES) {
    const others = calls.some((call) => call.release === release && call.limit !== limit);
    if (release === null || others) return undefined;
  }

  const [earlierTraces, tracesSince] = [traceCount(earlier), traceCount(since)];
  const latest = earlier.slice(-2 * LONG_RUN);
  const replaced = [...groupBy(earlier, (call) => call.limit)].filter(([other, group]) => {
    const [was, is] = [Math.max(shareWith(earlier, other), shareWith(latest, other)), shareWith(since, other)];
    // A sender may only have begun to record a limit that was there all along.
    const higher = other === null ? group.some(({ output }) => (output ?? 0) > limit) : other > limit;
    // Another call may keep the old limit. Then each trace lost about as many with it as it gained with the new one.
    const lost = group.length / earlierTraces - (is * since.length) / tracesSince;
    const gained = users.length / tracesSince;
    const gaveWay = is <= GONE * was || (lost >= gained / 2 && gained * earlierTraces >= LEAST_MISSING);
    return higher && traceCount(group) >= FEWEST_TRACES && was >= USUAL && gaveWay;
  });
  // The one that ran last, not the one that ran longest.
  const best = bestOf(replaced, ([other]) => shareWith(latest, other));
  return best && { limit: best[0], calls: best[1], release };
}

/** The higher limit that was gone while answers were cut, where another call had the lower one all along. */
function replacedInUse(calls: CallRecord[], limit: number): (LimitChange & { since: CallRecord[] }) | undefined {
  const cuts = calls.flatMap((call, position) => (call.limit === limit && isCut(call) ? [position] : []));
  const middle = cuts[cuts.length >> 1] ?? 0;
  const higher = limitShift(calls.slice(0, middle), calls.slice(middle, cuts.at(-1)))?.from;
  if (!higher || higher <= limit) return undefined;
  const hasHigher = (call: CallRecord): boolean => call.limit === higher;
  const left = calls.slice(0, middle).findLastIndex(hasHigher) + 1;
  const back = calls.findIndex((call, position) => position > middle && hasHigher(call));
  const [earlier, since] = [calls.slice(0, left), calls.slice(left, back < 0 ? undefined : back)];
  const shift = limitShift(earlier, since);
  if (!shift?.isGone || shift.from !== higher || shift.to !== limit) return undefined;
  // Among thousands of calls, some short stretch lacks the higher limit by chance.
  if (shift.share * traceCount(since) < LEAST_MISSING) return undefined;
  const { release } = since[Math.min(LONG_RUN, since.length >> 1)] as CallRecord;
  const isNew = !earlier.slice(0, Math.ceil(earlier.length / 2)).some((call) => call.release === release);
  return { limit: higher, calls: earlier.filter(hasHigher), release: isNew ? release : null, since };
}

/** The higher limit that this one replaced. With `since` where only those of the calls can have had it replaced. */
export function limitBefore(calls: CallRecord[], limit: number): (LimitChange & { since?: CallRecord[] }) | undefined {
  const changes = [replacedOnArrival(calls, limit), replacedInUse(calls, limit)].filter((one) => one !== undefined);
  return changes.find(({ release }) => release) ?? changes[0];
}

/** The higher limit that has since replaced this one. */
export function limitAfter(calls: CallRecord[], limit: number): LimitChange | undefined {
  // In reverse, a limit that was raised looks like one that was lowered.
  const change = replacedOnArrival(calls.toReversed(), limit);
  const lastUse = calls.findLastIndex((call) => call.limit === limit);
  if (!change?.limit || calls.indexOf(change.calls[0] as CallRecord) < lastUse) return undefined;
  const release = commonest(change.calls, (call) => call.release)?.value ?? null;
  const isNew = !calls.some((call) => call.limit === limit && call.release === release);
  return { limit: change.limit, calls: change.calls.toReversed(), release: isNew ? release : null };
}
