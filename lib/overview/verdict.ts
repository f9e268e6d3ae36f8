import { formatCount } from "@/lib/base/format";
import { parseFilter, type TraceFilter } from "@/lib/model/filter";
import { hasTerm, termsOf } from "@/lib/model/filter-terms";

/** What the overview knows of its range. */
export interface Standing {
  /** Null where the search for them failed. */
  rises: { going: number; over: number } | null;
  /** What was searched for, where the reader narrowed the page to it. */
  only: string | null;
  /** The range ended a while ago, so it says nothing of the present. */
  isPast: boolean;
  /** The open ones that are about what the page shows. */
  incidents: number;
  issues: number;
  runs: number;
  badRuns: number;
  badCalls: number;
  /** How many of the endings and outcomes are not known. */
  unknown: "none" | "some" | "most";
}

export interface Verdict {
  tone: "danger" | "warning" | "neutral" | "success";
  headline: string;
}

/** A narrowed page answers for its own calls, so it takes only the incidents that name one of its terms. */
export function isAbout(filter: TraceFilter, incident: { filter: string }): boolean {
  const [terms, own] = [termsOf(filter), parseFilter(incident.filter)];
  return terms.length === 0 || terms.some((term) => hasTerm(own, term));
}

const are = (count: number): string => (count === 1 ? "is" : "are");

function steadyTrouble({ badRuns, badCalls, issues }: Standing): string | null {
  if (badRuns > 0) return `${formatCount(badRuns, "run")} ended badly`;
  if (badCalls > 0) return `${formatCount(badCalls, "call")} had a bad outcome`;
  return issues > 0 ? `${formatCount(issues, "issue")} ${are(issues)} open` : null;
}

/** Is anything wrong? Only what was all seen to end well is a success. */
export function verdictOf(standing: Standing): Verdict {
  const { rises, only, isPast, incidents, runs, unknown } = standing;
  if (rises && rises.going > 0) {
    const count = formatCount(rises.going, "rise");
    const headline = isPast
      ? `Something was wrong: ${count} in this range`
      : `Something is wrong: ${count} ${are(rises.going)} going on`;
    return { tone: "danger", headline };
  }
  if (incidents > 0 && !isPast) {
    return { tone: "danger", headline: `${formatCount(incidents, "incident")} ${are(incidents)} open` };
  }
  if (!rises) return { tone: "warning", headline: "What changed could not be worked out. Reload, or narrow the range" };
  const trouble = steadyTrouble(standing);
  if (unknown === "most") {
    const headline = trouble
      ? `${trouble}, and how most ended is not known`
      : "It is not known whether anything is wrong";
    return { tone: "warning", headline };
  }
  const rise = only ? `No rise in ${only}` : "No rise";
  const calm = rises.over > 0 ? `${rise} ${isPast ? "lasted" : "is going on"}` : `${rise} stands out`;
  if (only) return { tone: "neutral", headline: calm };
  if (trouble) return { tone: "warning", headline: `${calm}, but ${trouble}` };
  if (rises.over > 0) return { tone: "neutral", headline: calm };
  if (runs === 0) return { tone: "neutral", headline: "It is too early to tell" };
  if (unknown === "some") return { tone: "neutral", headline: "Nothing is known to be wrong" };
  return { tone: "success", headline: "Nothing went wrong in this range" };
}
