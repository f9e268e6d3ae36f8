import { formatCount, formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import type { TroubleMark } from "@/lib/outcome/names";
import { LOOP_LENGTH } from "@/lib/spans/trouble/tool-use";
import { sumOf } from "@/lib/stats/lists";
import { weightOfAll } from "@/lib/stats/weights";
import { inPart, most, partOf, percentile } from "./measures";
import type { RunRecord, Trouble } from "./run-record";
import type { Diagnosis, Fit } from "./types";

const MOST_TOOLS = 3;
const FEWEST_RUNS = 3;

interface ToolGroup {
  tool: string | undefined;
  runs: RunRecord[];
  troubles: Trouble[];
}

/** The tool in the most runs first. */
function byTool(runs: RunRecord[], mark: TroubleMark): ToolGroup[] {
  const all = runs.flatMap((run) => (run.troubles[mark] ?? []).map((trouble) => ({ run, trouble })));
  return [...groupBy(all, ({ trouble }) => trouble.tool)]
    .map(([tool, group]) => ({
      tool,
      runs: [...new Set(group.map(({ run }) => run))],
      troubles: group.map(({ trouble }) => trouble),
    }))
    .sort((a, b) => weightOfAll(b.runs) - weightOfAll(a.runs));
}

export function exampleOf(runs: RunRecord[], mark: TroubleMark, tool?: string): Diagnosis["link"] {
  const run = runs.at(-1);
  const trouble = run?.troubles[mark]?.find((one) => tool === undefined || one.tool === tool);
  return run && { label: "Open an example", traceId: run.traceId, spanId: trouble?.spanId };
}

function among(some: RunRecord[], all: RunRecord[]): string {
  return all.length > 1 && some.length === all.length
    ? `In all ${formatNumber(all.length)} runs`
    : inPart(some, all, "run");
}

function timesOf({ troubles }: ToolGroup): string {
  const longest = percentile(troubles, ({ times }) => times, 1);
  if (longest === undefined) return `at least ${LOOP_LENGTH} times in a row`;
  return `${troubles.every(({ times }) => times === longest) ? "" : "up to "}${formatNumber(longest)} times in a row`;
}

/** Names the tools that looped. `runs` are among `all`. */
export function describeLoops(runs: RunRecord[], all: RunRecord[]): string {
  return byTool(runs, "tool_loop")
    .slice(0, MOST_TOOLS)
    .map((group) => `${among(group.runs, all)} ${group.tool ?? "one tool"} ran ${timesOf(group)}.`)
    .join(" ");
}

function afterwards(runs: RunRecord[]): string {
  const count = (ending: string): number => runs.filter((run) => run.ending === ending).length;
  const [answered, stopped] = [count("answered"), count("step_limit")];
  if (runs.length === 1) {
    if (answered) return " The agent got past it and answered.";
    return stopped ? " It went on until the step limit." : "";
  }
  const past = answered > 0 ? ` The agent got past it and answered in ${formatNumber(answered)} of them.` : "";
  return past + (stopped > 0 ? ` ${formatNumber(stopped)} went on until the step limit.` : "");
}

function fitOf(diagnoses: Diagnosis[]): Fit | undefined {
  const [first, ...rest] = diagnoses;
  return first && { diagnoses: [first, ...rest] };
}

export function fitToolLoop(runs: RunRecord[]): Fit | undefined {
  const diagnose = (group: ToolGroup): Diagnosis => {
    const failing = most(group.troubles, (trouble) => Boolean(trouble.failing));
    return {
      kind: `loop ${group.tool}`,
      fix: failing ? "fix-failing-tool" : "useful-results",
      title: `${group.tool ?? "One tool"} is called ${timesOf(group)}`,
      detail: `${among(group.runs, runs)} the model kept sending it the same arguments${failing ? ", and it kept failing" : ""}.${afterwards(group.runs)}`,
      link: exampleOf(group.runs, "tool_loop", group.tool),
    };
  };
  return fitOf(byTool(runs, "tool_loop").slice(0, MOST_TOOLS).map(diagnose));
}

export function fitBadToolCall(runs: RunRecord[]): Fit | undefined {
  const diagnose = ({ tool, runs: own, troubles }: ToolGroup): Diagnosis => {
    const unknown = most(troubles, ({ fault }) => fault === "name");
    const ended = own.filter(({ ending }) => ending === "failed").length;
    const endsRuns = most(own, ({ ending }) => ending === "failed");
    const title = unknown
      ? `The model asks for ${tool ? `${tool}, which` : "a tool that"} does not exist`
      : `The arguments for ${tool ?? "a tool"} are rejected`;
    const often =
      troubles.length === own.length
        ? "once"
        : `${formatNumber(troubles.length)} times${own.length > 1 ? ", counted together" : ""}`;
    const failed = own.length === 1 ? " The run then failed." : ` ${formatNumber(ended)} then failed.`;
    return {
      kind: `bad call ${tool}`,
      fix: endsRuns ? "return-error" : unknown ? "match-names" : "strict-tools",
      title,
      detail: `${among(own, runs)} it happened ${often}.${afterwards(own)}${ended > 0 ? failed : ""}`,
      link: exampleOf(own, "bad_tool_call", tool),
    };
  };
  return fitOf(byTool(runs, "bad_tool_call").slice(0, MOST_TOOLS).map(diagnose));
}

export function fitRepetition(runs: RunRecord[]): Fit | undefined {
  const answers = runs
    .flatMap(({ troubles }) => troubles.repetition ?? [])
    .filter(({ outputTokens }) => outputTokens !== undefined);
  if (answers.length === 0) return undefined;
  const usual = formatNumber(percentile(answers, ({ outputTokens }) => outputTokens, 0.5));
  const lost = runs.filter(({ ending }) => ending === "truncated");
  const tokens = formatNumber(sumOf(answers, ({ outputTokens = 0 }) => outputTokens));
  const which = weightOfAll(answers) > answers.length ? " that arrived" : "";
  const written = `${formatCount(answers.length, "answer")}${which} took ${tokens} output tokens in all.`;
  const left =
    runs.length === 1 ? "It was the run's last word." : `It was the last word of ${partOf(lost, runs, "run")}.`;
  return fitOf([
    {
      kind: "repeats",
      fix: most(runs, ({ ending }) => ending === "truncated") ? "drop-repetition" : "change-sampling",
      title:
        answers.length === 1
          ? `The answer repeated itself up to ${usual} tokens`
          : `Answers repeat themselves up to about ${usual} tokens`,
      detail: `${answers.length > 1 ? written : ""}${lost.length > 0 ? ` ${left}` : ""}${afterwards(runs)}`.trim(),
      link: exampleOf(runs, "repetition"),
    },
  ]);
}

/** `ofTrace`: the reader asks about this one run. */
export function fitInvalidOutput(runs: RunRecord[], ofTrace = false): Fit | undefined {
  if (runs.length < FEWEST_RUNS && !ofTrace) return undefined;
  const lost = runs.filter(({ ending }) => ending === "invalid_output");
  const cases = [
    {
      runs: runs.filter(({ ending }) => ending === "answered"),
      kind: "repaired",
      fix: "enforce-schema",
      title: "The agent gets past it",
      says: "an answer was rejected and a later one stood. The user saw only a delay, and you paid for both.",
    },
    {
      runs: lost.filter(({ steps }) => steps === 1),
      kind: "no_retry",
      fix: "retry-with-error",
      title: "One invalid answer ends the run",
      says: "the model was asked once, and never told what was wrong.",
    },
    {
      runs: lost.filter(({ troubles }) => (troubles.invalid_output?.length ?? 0) > 1),
      kind: "retries_fail",
      fix: "simplify-schema",
      title: "Asking again does not help",
      says: "more than one answer was rejected, and the run ended without a valid one.",
    },
  ];
  const told = new Set(cases.flatMap((one) => one.runs));
  cases.push({
    runs: lost.filter((run) => !told.has(run)),
    kind: "last_answer",
    fix: "enforce-schema",
    title: "The last answer fails its schema",
    says: "the run's work was done, and then lost with its answer.",
  });
  return fitOf(
    cases
      .filter((one) => one.runs.length > 0)
      .sort((a, b) => weightOfAll(b.runs) - weightOfAll(a.runs))
      .map(({ runs: own, says, ...one }) => ({
        ...one,
        detail: `${among(own, runs)} ${says}`,
        link: exampleOf(own, "invalid_output"),
      })),
  );
}
