import { MINUTE_MS } from "@/lib/base/time";
import type { CauseKey } from "@/lib/outcome/names";
import { originTerms } from "./scope";

/** Alerts this close in time count as firing together. */
const TOGETHER_MS = 10 * MINUTE_MS;

/** An alert, or an incident that was opened by hand. */
export interface Trouble {
  rule_id: string | null;
  filter: string;
  cause: CauseKey | null;
  fired_at: string;
}

/** False when both name a service, a model or the like, and name different ones. */
function mayShareCalls(first: Trouble, second: Trouble): boolean {
  const [ours, theirs] = [originTerms(first), originTerms(second)];
  return ours.every(({ key }) => {
    const rivals = theirs.filter((term) => term.key === key);
    return (
      rivals.length === 0 || rivals.some(({ value }) => ours.some((term) => term.key === key && term.value === value))
    );
  });
}

function nameSameOrigin(first: Trouble, second: Trouble): boolean {
  const theirs = originTerms(second);
  return originTerms(first).some((ours) => theirs.some(({ key, value }) => key === ours.key && value === ours.value));
}

/** Whether a new alert belongs to the unresolved incident that holds an earlier one. */
export function isRelated(earlier: Trouble, later: Trouble): boolean {
  const together = Math.abs(Date.parse(later.fired_at) - Date.parse(earlier.fired_at)) <= TOGETHER_MS;
  const sameRule = earlier.rule_id !== null && earlier.rule_id === later.rule_id;
  const sameCause = earlier.cause === later.cause;
  // Groups of one rule that fire together are one event, such as a provider's outage seen from every service.
  if (sameRule && sameCause && together) return true;
  if (sameCause && (sameRule || later.cause !== null)) return mayShareCalls(earlier, later);
  if (!together || !mayShareCalls(earlier, later)) return false;
  // Latency, cost and volume have no cause of their own. Two causes need different fixes, unless both hit one place.
  return earlier.cause === null || later.cause === null || nameSameOrigin(earlier, later);
}
