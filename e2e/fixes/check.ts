import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { standInSettings } from "../python/frameworks/senders";
import type { Env } from "../support/shell";
import type { Job, Result, Run } from "./case";
import { type Sent, startProvider } from "./provider";

/** Google's clients take their token from the stand-in, and so never look for a metadata server. */
async function googleSettings(folder: string, url: string): Promise<Env> {
  const file = path.join(folder, "google.json");
  const credentials = {
    type: "external_account",
    audience: "stand-in",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${url}/token`,
    credential_source: { file },
  };
  await writeFile(file, JSON.stringify(credentials));
  return {
    GOOGLE_APPLICATION_CREDENTIALS: file,
    GOOGLE_CLOUD_PROJECT: "shop",
    METADATA_SERVER_DETECTION: "none",
    NO_GCE_CHECK: "true",
    CLOUD_ML_REGION: "us-east5",
    ANTHROPIC_VERTEX_PROJECT_ID: "shop",
    ANTHROPIC_VERTEX_BASE_URL: url,
  };
}

/** Inherits nothing, so that no client finds the developer's own credentials. */
async function settingsFor(folder: string, url: string, http2Url: string): Promise<Env> {
  return {
    ...standInSettings(url),
    ...(await googleSettings(folder, url)),
    PATH: process.env.PATH,
    HOME: folder,
    HTTP2_URL: http2Url,
    AWS_MAX_ATTEMPTS: undefined,
    ANTHROPIC_BEDROCK_BASE_URL: url,
    // The stand-in closes a tunnel, so a request that is meant for any other host fails.
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CREWAI_DISABLE_TELEMETRY: "true",
    CREWAI_TRACING_ENABLED: "false",
    MASTRA_TELEMETRY_DISABLED: "1",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    OTEL_SDK_DISABLED: "true",
    HF_HUB_OFFLINE: "1",
  };
}

function judge(run: Run, { log, error }: Result, sent: Sent[]): void {
  const { throws, requests, logs = [], omits = [], check } = run;
  expect(sent.flatMap(({ fault }) => fault ?? [])).toEqual([]);
  if (throws) {
    expect(error ?? "").toMatch(throws);
    expect(error).not.toMatch(/^(?:Reference|Name|Syntax|Import|ModuleNotFound|Attribute|Key)Error|is not a function/);
  } else expect(error).toBeUndefined();
  if (requests !== undefined) expect(sent.length, "requests").toBe(requests);
  for (const line of logs)
    expect(log).toContainEqual(typeof line === "string" ? expect.stringContaining(line) : expect.stringMatching(line));
  for (const line of omits) expect(log.join("\n")).not.toContain(line);
  check?.(sent);
}

/** Gives a command that reads `jobs.json` in its folder, runs them all in one process, and writes `results.json`. */
type Driver = (folder: string) => Promise<[program: string, ...args: string[]]>;

export async function expectRunsToPass(runs: Run[], driver: Driver): Promise<void> {
  expect(runs).not.toEqual([]);
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-snippets-"));
  const provider = await startProvider(runs.map(({ steps }) => steps));
  try {
    const jobs: Job[] = runs.map(({ job }, index) => ({ ...job, prompt: `Where is order A1? run:${index};` }));
    await writeFile(path.join(folder, "jobs.json"), JSON.stringify(jobs));
    const [program, ...args] = await driver(folder);
    const env = await settingsFor(folder, provider.url, provider.http2Url);
    await promisify(execFile)(program, args, { cwd: folder, env, maxBuffer: 2 ** 26, timeout: 340_000 });
    const results: Result[] = JSON.parse(await readFile(path.join(folder, "results.json"), "utf8"));
    const failures = runs.flatMap((run, index) => {
      try {
        judge(run, results[index], provider.sent[index]);
        return [];
      } catch (error) {
        return `${run.title}\n${error.message}\n${run.job.code}`;
      }
    });
    expect(failures.length, failures.join("\n\n")).toBe(0);
  } finally {
    provider.close();
    await rm(folder, { recursive: true, force: true });
  }
}
