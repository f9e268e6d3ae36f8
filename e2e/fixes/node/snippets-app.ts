// Runs each job of jobs.json as a module whose given names are globals, and writes what happened to results.json.
import { readFileSync, writeFileSync } from "node:fs";
import { format } from "node:util";
import { z } from "zod";
import type { Job, Result } from "../case";
import { AGENTS } from "./agents";
import { CLIENTS } from "./clients";
import { shortenWaits } from "./clock";

const SETUPS = { ...CLIENTS, ...AGENTS };
const IMPORT = /^import .*$/gm;

/** The application's own functions, which only log that they were called. */
function application({ limit }: Job, log: string[]) {
  const logging =
    (name: string) =>
    (...args: unknown[]) =>
      void log.push(`${name} ${JSON.stringify(args)}`);
  function runTool(name: string, input: unknown): string {
    logging("runTool")(name, input);
    if (name !== "look_up") throw new Error("No such tool");
    return "in the van";
  }
  return {
    limit,
    runTool,
    checkAndRun: runTool,
    explain: () => "No such tool. Use look_up.",
    compact: logging("compact"),
    show: logging("show"),
    pauseQueue: logging("paused"),
    reportUnfinished: logging("unfinished"),
    span: { setAttribute: logging("span"), setAttributes: logging("span") },
    verdict: { blocked: true, rule: "card_number" },
    request: { signal: new AbortController().signal },
    Answer: z.object({ shipped: z.boolean() }),
  };
}

const files = new Map<string, string>();

function fileFor(code: string): string {
  if (!files.has(code)) {
    const file = `./snippet-${files.size}.mts`;
    const imports = code.match(IMPORT)?.join("\n") ?? "";
    writeFileSync(file, `${imports}\nexport default async () => {\n${code.replaceAll(IMPORT, "")}\n};`);
    files.set(code, file);
  }
  return files.get(code);
}

async function run(job: Job): Promise<Result> {
  const log: string[] = [];
  console.log = console.error = (...args) => log.push(format(...args));
  const given = { ...application(job, log), ...(await SETUPS[job.setup](job)) };
  Object.assign(globalThis, given, { contextWindow: undefined });
  const restore = shortenWaits(job);
  try {
    const returned = await (await import(fileFor(job.code))).default();
    if (returned) log.push(`returned ${JSON.stringify(returned)}`);
    return { log };
  } catch (error) {
    return { log, error: String(error) };
  } finally {
    restore();
    for (const name of Object.keys(given)) Reflect.deleteProperty(globalThis, name);
  }
}

process.env.AWS_ENDPOINT_URL_BEDROCK_RUNTIME = process.env.HTTP2_URL;
const results: Result[] = [];
for (const job of JSON.parse(readFileSync("jobs.json", "utf8"))) results.push(await run(job));
writeFileSync("results.json", JSON.stringify(results));
// Clients keep their connections open.
process.exit();
