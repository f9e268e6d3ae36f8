import { formatCount } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import { Director, type Staging } from "./director";
import { DRILL_NAMES, DRILLS, type DrillName, type Scene, turnFor, WHOLE_TOOL_CALL } from "./drills";
import { dotEnvSettings, drillEnvironment, type Environment, OPENAI_ADDRESSES } from "./environment";
import type { Feed } from "./input";
import { judge, type Run, type Verdict } from "./judge";
import { answerMark } from "./lines";
import { checkNormalRun } from "./normal-run";
import { holds } from "./output";
import { isSeen, revealingStep } from "./reveal";
import { runCommand } from "./run-command";
import { openStage, type Visitor } from "./stage";

export interface Rehearsal {
  command: string[];
  cwd: string;
  env: Environment;
  feed: Feed;
  tools: boolean;
  only?: DrillName[];
  /** The call to drill, from 1. */
  call?: number;
  answer?: string;
  timeoutMs: number;
  maxRequests: number;
  interrupted: AbortSignal;
  onStart(label: string): void;
  onEnd(label: string, run: Run): void;
  onWarning(text: string): void;
}

export interface DrillResult extends Verdict {
  name: DrillName;
  seen: boolean;
  /** Where it was not seen, the one step that would reveal it. */
  reveal?: string;
  exitCode: number | null;
  /** The call that got the ending, from 1. */
  call: number;
}

export interface Report {
  /** The model calls of the normal run. */
  calls: number;
  drills: DrillResult[];
  skipped: { name: DrillName; reason: string }[];
}

/** How Azure's clients object to OpenAI's address beside their own endpoint. */
const AZURE_CLASH = /endpoint are mutually exclusive|`openai_api_base`/;

type VisitedRun = Run & { visitor: Visitor };

async function play(rehearsal: Rehearsal, label: string, unset: string[], staging?: Staging): Promise<VisitedRun> {
  const { cwd, tools, answer, interrupted } = rehearsal;
  rehearsal.onStart(label);
  const director = new Director({ staging, tools, answer });
  const stage = await openStage(director, rehearsal.maxRequests + (staging?.normal.length ?? 0));
  try {
    const env = drillEnvironment(stage.url, rehearsal.env, dotEnvSettings(cwd));
    for (const name of unset) delete env[name];
    const outcome = await runCommand({ ...rehearsal, env, exhausted: stage.exhausted });
    interrupted.throwIfAborted();
    const run = { ...outcome, exchanges: director.exchanges, spans: stage.collector.derive(), visitor: stage.visitor };
    rehearsal.onEnd(label, run);
    return run;
  } finally {
    stage.close();
  }
}

function printsAnswer(normal: Run, position: number, { answer }: Rehearsal): boolean {
  if (answer === undefined) return holds(normal.stdout, answerMark(position));
  return position === normal.exchanges.length - 1 && answer.trim() !== "" && holds(normal.stdout, answer.trim());
}

/** The call whose answer the user gets, as far as can be told: the last that was printed, else the last. */
function targetOf(scene: Scene, normal: Run, rehearsal: Rehearsal): number | undefined {
  const able = normal.exchanges.flatMap(({ request }, position) => (turnFor(scene, request) ? [position] : []));
  if (rehearsal.call) return able.find((position) => position + 1 === rehearsal.call);
  return able.findLast((position) => printsAnswer(normal, position, rehearsal)) ?? able.at(-1);
}

function whyNot({ needs }: Scene): string {
  if (needs === "stream") return "The call is not streamed";
  return needs === "tools" ? "The call declares no tools" : "Its API has no such outcome";
}

/** Runs the command once with normal answers, and then once for each ending that its calls can have. */
export async function rehearse(rehearsal: Rehearsal): Promise<Report> {
  let unset: string[] = [];
  let normal = await play(rehearsal, "A normal answer", unset);
  if (normal.exchanges.length === 0 && AZURE_CLASH.test(normal.stderr)) {
    unset = OPENAI_ADDRESSES;
    normal = await play(rehearsal, "A normal answer, from Azure", unset);
  }
  checkNormalRun(normal, normal.visitor, rehearsal);
  const report: Report = { calls: normal.exchanges.length, drills: [], skipped: [] };
  if ((rehearsal.call ?? 0) > report.calls) {
    throw new UserError(`--call is ${rehearsal.call}, but the command makes ${formatCount(report.calls, "call")}.`);
  }
  if (normal.visitor.hasOwnKey) {
    rehearsal.onWarning(
      "The command sent a key that is not from its environment. A client with an address of its own would use it for real.",
    );
  }

  let wholeToolCall: Run | undefined;
  for (const name of DRILL_NAMES.filter((one) => rehearsal.only?.includes(one) ?? true)) {
    const scene = DRILLS[name];
    const target = targetOf(scene, normal, rehearsal);
    const usesTools = scene.needs === "tools";
    if (target === undefined || (usesTools && !rehearsal.tools)) {
      report.skipped.push({
        name,
        reason: target === undefined ? whyNot(scene) : "Needs --tools, which runs real tools",
      });
      continue;
    }
    const staging = { scene, normal: normal.exchanges, target };
    if (usesTools && !wholeToolCall) {
      rehearsal.onWarning(`Calling ${normal.exchanges[target]?.request.tool?.name}, with made-up arguments.`);
      wholeToolCall = await play(rehearsal, "A whole tool call", unset, { ...staging, scene: WHOLE_TOOL_CALL });
    }
    const run = await play(rehearsal, scene.label, unset, staging);
    const seen = isSeen(name, run);
    report.drills.push({
      name,
      seen,
      reveal: seen ? undefined : revealingStep(name, run, normal, normal.visitor.language),
      exitCode: run.exitCode,
      call: target + 1,
      ...judge(name, {
        run,
        normal,
        printsAnswer: printsAnswer(normal, target, rehearsal),
        wholeToolCall: usesTools ? wholeToolCall : undefined,
      }),
    });
  }
  return report;
}
