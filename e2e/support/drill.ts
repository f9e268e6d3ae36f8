import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { ROOT } from "./command";
import type { Env } from "./shell";

export const LASTWORD = path.join(ROOT, "bin", "lastword.js");

interface Ended {
  status: unknown;
  stdout: string;
  stderr: string;
}

export function runDrill(args: string[], cwd: string, settings: Env = {}): Promise<Ended> {
  const env = { PATH: process.env.PATH, ...settings } as Env as NodeJS.ProcessEnv;
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [LASTWORD, "drill", ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

interface Row {
  name: string;
  seen: boolean;
  handling: string;
  exit_code: number | null;
  reveal: string | null;
}

/** The exit status, and each field of the drills by their names. */
export async function drillJson(args: string[], cwd: string, settings?: Env) {
  const { status, stdout, stderr } = await runDrill(["--json", ...args], cwd, settings);
  const { drills }: { drills: Row[] } = JSON.parse(stdout || "{}");
  if (!drills?.length) throw new Error(stderr);
  const by = <Field extends keyof Row>(field: Field) => Object.fromEntries(drills.map((row) => [row.name, row[field]]));
  const missed = drills.filter(({ seen }) => !seen).map(({ name }) => name);
  return { status, missed, handling: by("handling"), exitCode: by("exit_code"), reveal: by("reveal") };
}

/** The whole agent loop that the docs show. */
export async function documentedLoop(language: string): Promise<string> {
  const doc = await readFile(path.join(ROOT, "docs", "reference", "sdk.md"), "utf8");
  const samples = [...doc.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code = ""]) => code);
  const loop = samples.find((code) => code.includes("run_tools") && code.includes("Anthropic()"));
  if (!loop) throw new Error(`The docs have no agent loop in ${language}`);
  return loop;
}

/** What the documented loops get: every drill that a whole reply from Anthropic can have. */
export const ALL_HANDLED = Object.fromEntries(
  ["cut_off", "cut_off_in_tool_call", "refused", "empty", "paused", "rate_limited", "overloaded", "tool_loop"].map(
    (name) => [name, "handled"],
  ),
);

/** What a loop gets that asks only whether the model wants a tool. */
export const NAIVE = {
  cut_off: "used_cut_text",
  cut_off_in_tool_call: "ran_cut_tool_call",
  refused: "crashed",
  paused: "dropped_pause",
  tool_loop: "looped",
};
export const NAIVE_FLAGS = ["--tools", "--max-requests", "15", "--only", Object.keys(NAIVE).join(",")];
