import { formatCount } from "@/lib/base/format";
import { commonest, partOf, percentAmong, percentile, shareAmong } from "./measures";
import type { RunRecord } from "./run-record";
import { describeLoops, exampleOf } from "./troubles";
import type { Diagnosis, Fit } from "./types";

const FEWEST_STOPPED = 3;
const FEWEST_ANSWERED = 10;
const HEADROOM = 1.5;
/** Answered runs that use this much of the limit show that the task can need all of it. */
const NEAR = 0.75;

export interface StepSuggestion {
  /** In model calls, as is `steps`. */
  stoppedAt: number;
  steps: number;
  /** The limit hides how long the longest runs would be, so this may not be enough. */
  lowerBound: boolean;
  basis: string;
}

export interface StepLimitFit extends Fit {
  /** Absent where a higher limit would not help, or too little is known. */
  suggestion?: StepSuggestion;
}

interface Finding {
  diagnosis: Diagnosis;
  suggestion?: StepSuggestion;
}

const steps = (count: number): string => formatCount(count, "step");

function compareWithAnswered(stopped: RunRecord[], stoppedAt: number, answered: RunRecord[], who: string): Finding {
  const longest = percentile(answered, (run) => run.steps, 0.99) ?? 0;
  const title = `Answered runs take up to ${steps(longest)}; ${who} stopped at ${stoppedAt}`;
  const read = `${answered.length < 100 ? "The" : "99% of"} ${formatCount(answered.length, "answered run")} read`;
  const longer = answered.filter((run) => run.steps > stoppedAt);
  const lastStop = Math.max(...stopped.map(({ start }) => +start));
  if (longer.length >= FEWEST_STOPPED && longer.every(({ start }) => +start > lastStop)) {
    const detail = `Since the last one stopped at ${steps(stoppedAt)}, ${formatCount(longer.length, "run")} went further and answered.`;
    return {
      diagnosis: { kind: "limit_raised", fix: "handle-limit", title: "The limit has since been raised", detail },
    };
  }
  if (longest < stoppedAt * NEAR) {
    const detail =
      "A run that needs so many more than the rest is more likely lost than busy. Read one before you change the limit.";
    return { diagnosis: { kind: "wandering", fix: "find-why", title, detail } };
  }
  const lowerBound = longest <= stoppedAt;
  const detail = lowerBound
    ? "Answered runs come up to the limit, so the task can need more than it allows. No tool loop was seen in these."
    : `${partOf(longer, answered, "answered run")} needed more than ${steps(stoppedAt)}, so the limit is too low for the task. No tool loop was seen in these.`;
  const suggested = lowerBound ? stoppedAt * 2 : Math.ceil(longest * HEADROOM);
  const basis = lowerBound
    ? `A stopped run hides how many steps it needed. This is ${steps(suggested)}, twice as many: look again once the longest ones finish.`
    : `${read} took at most ${steps(longest)}. Half again makes ${suggested}.`;
  return {
    diagnosis: { kind: "limit_too_low", fix: "raise-steps", title, detail },
    suggestion: { stoppedAt, steps: suggested, lowerBound, basis },
  };
}

function stuckOnTool(stopped: RunRecord[]): Diagnosis | undefined {
  const tool = commonest(
    stopped.filter(({ failingTool }) => failingTool),
    ({ failingTool }) => failingTool,
  )?.value;
  const stuck = stopped.filter(({ failingTool }) => tool !== undefined && failingTool === tool);
  if (shareAmong(stuck, stopped) < 0.5) return undefined;
  return {
    kind: "failing_tool",
    fix: "find-why",
    title: `The tool ${tool} kept failing`,
    detail: `${partOf(stuck, stopped, "run")} spent the last steps on it, and it failed each time. Repair the tool before you change the limit.`,
    link: exampleOf(stuck, "step_limit"),
  };
}

/** Why runs without a loop stopped. Undefined where too few can be compared. */
function explainStops(runs: RunRecord[], answered: RunRecord[], who: string, fewest: number): Finding | undefined {
  // The steps of a sub-agent that ran out are not those of its run.
  const stopped = runs.filter((run) => run.ending === "step_limit" && run.steps > 0);
  const usual = commonest(stopped, (run) => run.steps);
  if (!usual || stopped.length < fewest) return undefined;
  const stuck = stuckOnTool(stopped);
  if (stuck) return { diagnosis: stuck };
  if (usual.share < 0.5) {
    const counts = stopped.map((run) => run.steps);
    const title = `Runs stop after anything from ${Math.min(...counts)} to ${steps(Math.max(...counts))}`;
    const detail =
      "One limit of steps would stop them all at the same number, so this is more likely a budget of tokens, money or tool calls.";
    return { diagnosis: { kind: "budget", fix: "trim-budget", title, detail } };
  }
  const sound = answered.filter((run) => run.steps > 0 && !run.troubles.tool_loop);
  if (sound.length < FEWEST_ANSWERED) return undefined;
  const alike = stopped.filter((run) => run.steps === usual.value);
  const finding = compareWithAnswered(alike, usual.value, sound, who);
  return { ...finding, diagnosis: { ...finding.diagnosis, link: exampleOf(alike, "step_limit") } };
}

/** Tells a loop from a task that needs more steps. `ofTrace`: the reader asks about this one run. */
export function fitStepLimit(runs: RunRecord[], answered: RunRecord[], ofTrace = false): StepLimitFit | undefined {
  const looping = runs.filter(({ troubles }) => troubles.tool_loop);
  const others = runs.filter(({ troubles }) => !troubles.tool_loop);
  const who = looping.length > 0 ? "those without a loop" : others.length === 1 ? "this one" : "these";
  const found = explainStops(others, answered, who, ofTrace ? 1 : FEWEST_STOPPED);
  if (looping.length === 0) return found && { diagnoses: [found.diagnosis], suggestion: found.suggestion };

  const loop: Diagnosis = {
    kind: "tool_loop",
    fix: "break-loop",
    title:
      others.length === 0
        ? `${runs.length === 1 ? "This run was" : "These runs were"} stuck in a tool loop`
        : `${percentAmong(looping, runs)} of these runs were stuck in a tool loop`,
    detail: `${describeLoops(looping, runs)} More steps would only make ${looping.length === 1 ? "the loop" : "those loops"} longer.`,
    link: { label: "See the loops", filter: { ending: ["any"], cause: ["step_limit"], outcome: ["tool_loop"] } },
    part: { share: shareAmong(looping, runs), that: "were stuck in a tool loop" },
  };
  if (others.length === 0) return { diagnoses: [loop] };
  const rest: Diagnosis = {
    ...(found?.diagnosis ?? {
      kind: "unexplained",
      fix: "find-why",
      title: "The others show no loop",
      detail: "There are too few runs to say whether they needed more steps.",
      link: exampleOf(others, "step_limit"),
    }),
    part: { share: shareAmong(others, runs), that: "show no loop" },
  };
  rest.detail = `That is ${partOf(others, runs, "run")}. ${rest.detail}`;
  return { diagnoses: shareAmong(looping, runs) >= 0.5 ? [loop, rest] : [rest, loop], suggestion: found?.suggestion };
}
