import { type Command, InvalidArgumentError } from "commander";
import { createLogUpdate } from "log-update";
import { formatCount, formatDuration } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import { isOneOf } from "@/lib/base/values";
import { DRILL_NAMES, type DrillName } from "../drill/drills";
import { replayInput } from "../drill/input";
import { isMishandling, type Run } from "../drill/judge";
import { quoteOutput } from "../drill/normal-run";
import { type Rehearsal, rehearse } from "../drill/rehearse";
import { formatReport, type Look, reportJson } from "../drill/report";
import { stopSignal } from "../start/stop-signal";

const EXIT = { fine: 0, mishandled: 1, couldNotDrill: 2, interrupted: 130 };
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const VERBOSE_LINES = 40;

const HELP = `
Example:
  lastword drill -- python app.py

The drills: ${DRILL_NAMES.join(", ")}.
It exits with 1 on a mishandling, and with 2 if it could not drill. docs/guides/drill.md has more.`;

interface Options {
  json?: true;
  tools?: true;
  verbose?: true;
  only?: DrillName[];
  call?: number;
  answer?: string;
  timeout: number;
  maxRequests: number;
}

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1 to 99999.");
}

function drillNames(text: string): DrillName[] {
  return text.split(",").map((name) => {
    if (isOneOf(DRILL_NAMES, name)) return name;
    throw new InvalidArgumentError(`The drills are ${DRILL_NAMES.join(", ")}.`);
  });
}

function lookOf(stream: NodeJS.WriteStream): Look {
  return { fancy: stream.isTTY === true && stream.hasColors(), columns: (stream.isTTY && stream.columns) || 120 };
}

type Progress = Pick<Rehearsal, "onStart" | "onEnd" | "onWarning"> & { stop(): void };

/** On a terminal, one line that spins. In a log, a line for each run. */
function showProgress(stream: NodeJS.WriteStream, verbose: boolean): Progress {
  const line = createLogUpdate(stream, { showCursor: true });
  const spins = lookOf(stream).fancy;
  let [started, runs] = [0, 0];
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    clearInterval(timer);
    if (spins) line.clear();
  };
  return {
    stop,
    onWarning: (text: string): void => void stream.write(`${text.replace(/\p{Cc}/gu, "\uFFFD")}\n`),
    onStart(label: string): void {
      [started, runs] = [performance.now(), runs + 1];
      if (!spins) return;
      timer = setInterval(() => {
        const elapsed = performance.now() - started;
        line(
          `${SPINNER[Math.floor(elapsed / 80) % SPINNER.length]} Run ${runs}: ${label}, ${Math.floor(elapsed / 1000)} s`,
        );
      }, 80);
    },
    onEnd(label: string, run: Run): void {
      stop();
      if (spins && !verbose) return;
      const end = run.stopped ? "stopped" : `exit ${run.exitCode ?? run.signal}`;
      const facts = [formatCount(run.exchanges.length, "request"), end, formatDuration(performance.now() - started)];
      stream.write(`Run ${runs}: ${label} (${facts.join(", ")})\n`);
      const printed = verbose && quoteOutput(run, VERBOSE_LINES);
      if (printed) stream.write(`${printed}\n`);
    },
  };
}

async function drill(command: string[], options: Options): Promise<number> {
  const { json, tools = false, verbose = false, timeout, ...rest } = options;
  const [cwd, interrupted] = [process.cwd(), stopSignal()];
  const progress = showProgress(process.stderr, verbose);
  const printJson = (value: object): void => console.log(JSON.stringify(value, null, 2));
  if (tools) progress.onWarning("With --tools, the application's real tools will run, many times over.");
  try {
    const feed = replayInput(process.stdin);
    const settings = { command, cwd, env: process.env, feed, tools, timeoutMs: timeout * 1000, interrupted };
    const report = await rehearse({ ...rest, ...settings, ...progress });
    if (json) printJson(reportJson(report));
    else process.stdout.write(formatReport(report, lookOf(process.stdout), cwd));
    if (report.drills.length === 0) return EXIT.couldNotDrill;
    return report.drills.some(({ handling }) => isMishandling(handling)) ? EXIT.mishandled : EXIT.fine;
  } catch (error) {
    progress.stop();
    if (interrupted.aborted) return EXIT.interrupted;
    if (!(error instanceof UserError)) throw error;
    process.stderr.write(`lastword: ${error.message}\n`);
    if (json) printJson({ drills: [], error: error.message.split("\n")[0] });
    return EXIT.couldNotDrill;
  }
}

export function drillCommand(program: Command): void {
  program
    .command("drill")
    .description("run your application against each way a model call can end, with no key, server or cost")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the command that runs your application once")
    .option("--tools", "add the drills that call tools; your real tools will run")
    .option("--only <drills>", "run only these drills, with commas between them", drillNames)
    .option(
      "--call <number>",
      "the call that gets the outcome (default: the last whose answer is printed)",
      wholeNumber,
    )
    .option("--answer <text>", "the normal answer, for an application that expects a certain one")
    .option("--timeout <seconds>", "the time that each run may take", wholeNumber, 60)
    .option("--max-requests <number>", "the requests that each run may make", wholeNumber, 100)
    .option("--verbose", "show what each run printed")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.couldNotDrill))
    .action(async (command: string[], options: Options) => {
      process.exitCode = await drill(command, options);
    });
}
