import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { errorCode, UserError } from "@/lib/base/user-error";
import { untilAborted } from "../start/stop-signal";
import type { Environment } from "./environment";
import type { Feed } from "./input";

const KEPT_CHARACTERS = 1_000_000;
/** Long enough for an exporter's next batch, or for a process to clean up. */
const GRACE_MS = 1500;

export interface Outcome {
  /** Null when a signal ended it, or the drill did. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** The bound at which the drill stopped it. */
  stopped?: "time" | "requests";
  stdout: string;
  stderr: string;
}

interface Launch {
  command: string[];
  cwd: string;
  env: Environment;
  feed: Feed;
  timeoutMs: number;
  exhausted: AbortSignal;
  interrupted: AbortSignal;
}

function capture(stream: Readable): () => string {
  let text = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    text += chunk;
    if (text.length > 2 * KEPT_CHARACTERS) text = text.slice(-KEPT_CHARACTERS);
  });
  return () => stripVTControlCharacters(text).replaceAll("\r\n", "\n");
}

/** The command leads a process group, so this reaches its children too. */
function signalAll(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (process.platform === "win32") child.kill(signal);
    else if (child.pid) process.kill(-child.pid, signal);
  } catch {
    // All of them have ended.
  }
}

function cannotStart(program: string, error: unknown): UserError {
  const reasons: Record<string, string> = { ENOENT: "there is no such command", EACCES: "it is not executable" };
  const hint = /\s/.test(program) ? " Write the command after -- without quotes around it." : "";
  return new UserError(`Can't run ${program}: ${reasons[errorCode(error) ?? ""] ?? errorCode(error)}.${hint}`);
}

/** Runs the command to its end or to a bound, and leaves none of its processes behind. */
export async function runCommand({
  command,
  cwd,
  env,
  feed,
  timeoutMs,
  exhausted,
  interrupted,
}: Launch): Promise<Outcome> {
  const [program = "", ...args] = command;
  if (!program) throw new UserError("The command is blank.");
  const child = spawn(program, args, { cwd, env: env as NodeJS.ProcessEnv, detached: process.platform !== "win32" });
  await once(child, "spawn").catch((error) => Promise.reject(cannotStart(program, error)));
  const [stdout, stderr] = [capture(child.stdout), capture(child.stderr)];
  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  // A command need not read its input.
  feed(child.stdin.on("error", () => {}));

  const over = new AbortController();
  const wait = (ms: number): Promise<unknown> => sleep(ms, undefined, { signal: over.signal }).catch(() => {});
  const interruption = untilAborted(AbortSignal.any([interrupted, over.signal]));
  const stopped = await Promise.race([
    exited.then(() => undefined),
    interruption.then(() => undefined),
    wait(timeoutMs).then(() => "time" as const),
    untilAborted(exhausted).then(() => "requests" as const),
  ]);
  // Its children may still be writing, and its exporter sending.
  await Promise.race([closed, interruption, wait(GRACE_MS)]);
  const outcome = { exitCode: child.exitCode, signal: child.signalCode, stopped, stdout: stdout(), stderr: stderr() };
  signalAll(child, "SIGTERM");
  await Promise.race([closed, wait(GRACE_MS)]);
  signalAll(child, "SIGKILL");
  over.abort();
  for (const stream of child.stdio) stream?.destroy();
  return outcome;
}
