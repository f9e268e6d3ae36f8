import { execFile } from "node:child_process";
import { promisify } from "node:util";

export type Env = Record<string, string | undefined>;

/** `npm run test:newest` sets it, to try today's packages in place of the pinned ones. */
export const NEWEST_CLIENTS = Boolean(process.env.NEWEST_CLIENTS);

/** The developer's own exporter and provider, what `npm run` says about this package, and Playwright's colours. */
const NOT_INHERITED =
  /^(OTEL_|OPENAI_|ANTHROPIC_|GOOGLE_|GEMINI_|LANGSMITH_|LANGCHAIN_|npm_(package|lifecycle|config_(local_|global_)?prefix)|INIT_CWD|FORCE_COLOR)/;

/** Runs commands as a user would in a new terminal, and fails with their output at the first that fails. */
export async function shell(commands: string, cwd: string, settings: Env = {}): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const env = { ...Object.fromEntries(inherited), ...settings };
  const { stdout, stderr } = await promisify(execFile)("sh", ["-ec", commands], { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}
