import { formatCount } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import { addressesIn, dotEnvSettings } from "./environment";
import type { Run } from "./judge";
import type { Visitor } from "./stage";

const LINES_SHOWN = 12;

interface Settings {
  cwd: string;
  tools: boolean;
  timeoutMs: number;
}

/** The end of what a run printed, indented, and unable to steer a terminal. */
export function quoteOutput({ stdout, stderr }: Run, lines: number): string {
  const printed = `${stdout.trimEnd()}\n${stderr.trimEnd()}`.split("\n").filter((line) => line.trim());
  const shown = printed.slice(-lines).map((line) =>
    line
      .slice(0, 300)
      .replaceAll("\t", "  ")
      .replace(/\p{Cc}/gu, "\uFFFD"),
  );
  return shown.map((line) => `  | ${line}`).join("\n");
}

function howItEnded({ stopped, exitCode, signal }: Run, { timeoutMs }: Settings): string {
  if (stopped) return `was still running after ${timeoutMs / 1000} s`;
  return exitCode === null ? `was ended by ${signal}` : `exited with ${exitCode}`;
}

function neverCalled(run: Run, settings: Settings): string[] {
  const inFiles = addressesIn(dotEnvSettings(settings.cwd));
  return [
    `The command never called the stand-in, and ${howItEnded(run, settings)}.`,
    "Its client must take its address from OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or their kin.",
    ...(inFiles.length > 0
      ? [`A .env file sets ${inFiles.join(", ")}: its loader must not override the environment.`]
      : []),
    "If it asks for input, pipe that to the drill. If it is a server, give a script that starts it and sends a request.",
  ];
}

function problemOf(run: Run, settings: Settings): string[] {
  if (run.exchanges.length === 0) return neverCalled(run, settings);
  const isForced = !settings.tools && run.exchanges.some(({ request }) => request.forced?.inert === false);
  const advice = isForced
    ? "A request demands a tool call, which the drill makes only with --tools."
    : "If it expects a certain answer, give one with --answer.";
  if (run.stopped === "requests") {
    const calls = formatCount(run.exchanges.length, "normal answer");
    return [`The command was still calling after ${calls}. Raise --max-requests, or give it less to do.`, advice];
  }
  if (run.stopped) {
    return [
      `The command got a normal answer, and ${howItEnded(run, settings)}. It must end by itself, within --timeout.`,
    ];
  }
  if (run.exitCode === 0) return [];
  return [`The command ${howItEnded(run, settings)} on a normal answer, so a drill would prove nothing.`, advice];
}

/** Every verdict is a difference from the normal run, so that run has to call the stand-in and end well. */
export function checkNormalRun(run: Run, { unknown }: Visitor, settings: Settings): void {
  const lines = problemOf(run, settings);
  if (lines.length === 0) return;
  if (unknown.size > 0) lines.push(`The stand-in has no answer for ${[...unknown].slice(0, 3).join(", ")}.`);
  const printed = quoteOutput(run, LINES_SHOWN);
  throw new UserError([...lines, ...(printed ? ["It printed:", printed] : [])].join("\n"));
}
