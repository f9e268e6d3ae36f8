import { formatCount, formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import type { TroubleMark } from "@/lib/outcome/names";
import { LOOP_LENGTH } from "@/lib/spans/trouble/tool-use";
import { sumOf } from "@/lib/stats/lists";
import { percentile, someOf } from "./measures";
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
    .sort((a, b) => b.runs.length - a.runs.length);
}

export function exampleOf(runs: RunRecord[], mark: TroubleMark, tool?: string): Diagnosis["link"] {
  const run = runs.at(-1);
  const trouble = run?.troubles[mark]?.find((one) => tool === undefined || one.tool === tool);
  return run && { label: "Open an example", traceId: run.traceId, spanId: trouble?.spanId };
}

function among(count: number, total: number): string {
  if (total === 1) return "In this run";
  return count === total ? `In all ${formatNumber(total)} runs` : `In ${someOf(count, total)} runs`;
}

function timesOf({ troubles }: ToolGroup): string {
  const times = troubles.map((trouble) => trouble.times);
  const most = percentile(
    times.map((one) => one ?? null),
    1,
  );
  if (most === undefined) return `at least ${LOOP_LENGTH} times in a row`;
  return `${times.every((one) => one === most) ? "" : "up to "}${formatNumber(most)} times in a row`;
}

/** Names the tools that looped. `total` is the number of runs that `runs` are among. */
export function describeLoops(runs: RunRecord[], total: number): string {
  return byTool(runs, "tool_loop")
    .slice(0, MOST_TOOLS)
    .map((group) => `${among(group.runs.length, total)} ${group.tool ?? "one tool"} ran ${timesOf(group)}.`)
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
    const failing = group.troubles.filter((trouble) => trouble.failing).length > group.troubles.length / 2;
    return {
      kind: `loop ${group.tool}`,
      fix: failing ? "fix-failing-tool" : "useful-results",
      title: `${group.tool ?? "One tool"} is called ${timesOf(group)}`,
      detail: `${among(group.runs.length, runs.length)} the model kept sending it the same arguments${failing ? ", and it kept failing" : ""}.${afterwards(group.runs)}`,
      link: exampleOf(group.runs, "tool_loop", group.tool),
    };
  };
  return fitOf(byTool(runs, "tool_loop").slice(0, MOST_TOOLS).map(diagnose));
}

export function fitBadToolCall(runs: RunRecord[]): Fit | undefined {
  const diagnose = ({ tool, runs: own, troubles }: ToolGroup): Diagnosis => {
    const unknown = troubles.filter(({ fault }) => fault === "name").length > troubles.length / 2;
    const ended = own.filter(({ ending }) => ending === "failed").length;
    const endsRuns = ended > own.length / 2;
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
      detail: `${among(own.length, runs.length)} it happened ${often}.${afterwards(own)}${ended > 0 ? failed : ""}`,
      link: exampleOf(own, "bad_tool_call", tool),
    };
  };
  return fitOf(byTool(runs, "bad_tool_call").slice(0, MOST_TOOLS).map(diagnose));
}

export function fitRepetition(runs: RunRecord[]): Fit | undefined {
  const lengths = runs.flatMap(({ troubles }) => troubles.repetition ?? []).flatMap((one) => one.outputTokens ?? []);
  if (lengths.length === 0) return undefined;
  const usual = formatNumber(percentile(lengths, 0.5));
  const lost = runs.filter(({ ending }) => ending === "truncated").length;
  const written = `${formatCount(lengths.length, "answer")} took ${formatNumber(sumOf(lengths, (tokens) => tokens))} output tokens in all.`;
  const left =
    runs.length === 1 ? "It was the run's last word." : `It was the last word of ${someOf(lost, runs.length)} runs.`;
  return fitOf([
    {
      kind: "repeats",
      fix: lost > runs.length / 2 ? "drop-repetition" : "change-sampling",
      title:
        lengths.length === 1
          ? `The answer repeated itself up to ${usual} tokens`
          : `Answers repeat themselves up to about ${usual} tokens`,
      detail: `${lengths.length > 1 ? written : ""}${lost > 0 ? ` ${left}` : ""}${afterwards(runs)}`.trim(),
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
      .sort((a, b) => b.runs.length - a.runs.length)
      .map(({ runs: own, says, ...one }) => ({
        ...one,
        detail: `${among(own.length, runs.length)} ${says}`,
        link: exampleOf(own, "invalid_output"),
      })),
  );
}
