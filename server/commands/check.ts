import { type Command, InvalidArgumentError } from "commander";
import { formatDuration } from "@/lib/base/format";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { UserError } from "@/lib/base/user-error";
import { askUntilDecided } from "../check/ask";
import { logLine } from "../check/log-line";
import { type CheckOptions, questionUrl } from "../check/question";
import { reportLines } from "../check/report";
import { stopSignal } from "../start/stop-signal";

const EXIT = { pass: 0, fail: 1, wait: 2, couldNotAsk: 3, interrupted: 130 };
const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: HOUR_MS };

const HELP = `
Example:
  lastword check --candidate v42 --filter service=checkout --wait 15m

In team mode, put an API token in LASTWORD_TOKEN.
It exits with 0 for pass, 1 for fail, 2 for wait, and 3 if it could not ask. docs/guides/compare.md has more.`;

interface Options extends CheckOptions {
  wait?: number;
}

function duration(text: string): number {
  const [, amount, unit = ""] = /^(\d{1,5})([smh])$/.exec(text) ?? [];
  if (amount || text === "0") return Number(amount ?? 0) * (UNIT_MS[unit] ?? 0);
  throw new InvalidArgumentError("Use a whole number and s, m or h, such as 15m.");
}

function readToken(): string | undefined {
  const token = process.env.LASTWORD_TOKEN?.trim();
  // fetch would refuse it in a message that quotes it.
  if (token && /[^!-~]/.test(token)) throw new UserError("LASTWORD_TOKEN must hold the token alone, as in lwt_….");
  return token;
}

/** A line when the reason changes, which keeps a long wait's log short. */
function waitingNotes(): (reason: string) => void {
  const started = performance.now();
  let last = "";
  return (reason) => {
    const elapsed = formatDuration(performance.now() - started);
    if (reason !== last) console.error(logLine(`Waiting, after ${elapsed}: ${reason}`));
    last = reason;
  };
}

async function check({ wait = 0, ...options }: Options): Promise<number> {
  const signal = stopSignal();
  try {
    const url = questionUrl(options);
    const reply = await askUntilDecided(
      { url, token: readToken(), signal },
      { waitMs: wait, onWaiting: waitingNotes() },
    );
    console.log(reportLines(reply).map(logLine).join("\n"));
    return EXIT[reply.verdict];
  } catch (error) {
    if (signal.aborted) return EXIT.interrupted;
    // A fault of our own must not exit with 1 either.
    console.error(logLine(`lastword: ${error instanceof UserError ? error.message : error}`));
    return EXIT.couldNotAsk;
  }
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .description("judge a release against its baseline, and exit by the verdict")
    .option("--candidate <value>", "the release, model or other value to judge")
    .option("--baseline <value>", "what to compare it with (default: the value with most of the other runs)")
    .option("--by <dimension>", "release (the default), model, prompt_version or attr.<key>")
    .option("--margin <share>", "how much worse still passes, as a difference of rates (default: 0.02)")
    .option(
      "--filter <query>",
      'which runs count, as in "service=checkout&range=6h"',
      (text: string, earlier: string[] = []) => [...earlier, text],
    )
    .option("--wait <time>", "ask again until pass or fail, for at most this long: 90s, 15m, 2h", duration)
    .option("--url <address>", "where Lastword runs", "http://localhost:4318")
    .option("--project <slug>", "the project (default: the token's, else default)")
    .addHelpText("after", HELP)
    .configureOutput({ outputError: (text, write) => write(`${logLine(text.trim().replaceAll("\n", " "))}\n`) })
    // With "-h localhost" among other options, the help must not count as a pass.
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 && program.args.length <= 2 ? 0 : EXIT.couldNotAsk))
    .action(async (options: Options) => {
      process.exitCode = await check(options);
    });
}
