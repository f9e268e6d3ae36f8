import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { expect, type Page } from "@playwright/test";
import { freePort } from "@/db/embedded/free-port";
import { ROOT } from "./command";
import { expectTruncatedWithFix } from "./first-run";
import { type Env, shell } from "./shell";
import { started } from "./started";
import { rows } from "./trace-pages";

type Language = "Python" | "Node";

interface Block {
  kind: string;
  code: string;
}

const FILES: Record<string, string> = { python: "app.py", js: "app.js" };

/** A reader's code blocks, by step. A language's name in bold, alone on a line, claims what follows it in that step. */
function stepsFor(tutorial: string, language: Language): Block[][] {
  const [, ...steps] = tutorial.split(/^## \d\. /m);
  return steps.map((step) => {
    const text = step.split(/^(?=\*\*\w+\*\*$)/m).filter((part, index) => !index || part.startsWith(`**${language}**`));
    return [...text.join("").matchAll(/```(\w+)\n(.*?)```/gs)].map(([, kind = "", code = ""]) => ({ kind, code }));
  });
}

/** One terminal, whose folder and variables last from step to step. */
function terminal(folder: string, env: Env): (blocks: Block[]) => Promise<string> {
  const state = path.join(folder, "terminal");
  return (blocks) => {
    const typed = blocks.map(({ kind, code }) => (kind === "sh" ? code : `cat > ${FILES[kind]} <<'END'\n${code}END\n`));
    const keep = `{ export -p; echo "cd '$PWD'"; } > "${state}"`;
    return shell(`if [ -f "${state}" ]; then . "${state}"; fi\n${typed.join("")}${keep}`, folder, env);
  };
}

/** Follows docs/tutorial.md as it is written, but on a free port. */
export async function followTutorial(language: Language, page: Page, folder: string, env: Env = {}): Promise<void> {
  const port = String(await freePort());
  const tutorial = (await readFile(path.join(ROOT, "docs", "tutorial.md"), "utf8")).replaceAll(":4318", `:${port}`);
  const [[start] = [], write = [], run = [], [truncated] = [], fix = [], [whole] = []] = stepsFor(tutorial, language);
  const [, list = ""] = /<(http:.*?)>/.exec(tutorial) ?? [];
  const type = terminal(folder, env);

  const { PATH, HOME } = process.env;
  const settings = { PATH, HOME, PORT: port, GRPC_PORT: "off", DATA_DIR: path.join(folder, "data") };
  const server = spawn("sh", ["-c", `exec >&2 ${start?.code}`], { cwd: ROOT, env: settings });
  const { exited } = await started("Lastword", server, "is ready");
  try {
    await page.goto(list);
    await expect(page.getByText("Waiting for the first model call")).toBeVisible();
    await type(write);
    expect(await type(run)).toBe(truncated?.code);
    await expectTruncatedWithFix(page);
    expect(await type(fix)).toBe(whole?.code);
    await page.goto(list);
    await expect(rows(page)).toHaveText([/Answered/, /Truncated/]);
    await expect(rows(page).first()).not.toContainText("Truncated");
  } finally {
    server.kill();
    await exited;
  }
}
