import path from "node:path";
import { test } from "@playwright/test";
import { groupBy } from "@/lib/base/group-by";
import { PYTHON_FRAMEWORKS } from "@/lib/setup/python-frameworks";
import { expectRunsToPass } from "../fixes/check";
import { RUNS } from "../fixes/runs";
import type { Env } from "../support/shell";
import { frameworkEnvironment, programEnvironment, sdkEnvironment } from "./environment";

/** The frameworks whose pins clash with the clients'. */
const OWN_ENVIRONMENTS: Record<string, string> = {
  google_adk_agent: "google-adk",
  strands_agent: "strands",
  crewai_agent: "agents",
  smolagents_agent: "agents",
  claude_agent_agent: "agents",
};
const SHARED = "sdk-frameworks";

function install(name: string): Promise<Env> {
  const setup = PYTHON_FRAMEWORKS.find(({ key }) => key === name);
  if (setup) return frameworkEnvironment(setup);
  return name === SHARED ? sdkEnvironment(name) : programEnvironment(name);
}

const inPython = RUNS.filter(({ language }) => language === "python");

for (const [name, runs] of groupBy(inPython, ({ job }) => OWN_ENVIRONMENTS[job.setup] ?? SHARED)) {
  test(`every Python snippet of the fix steps does what it says, with its real client: ${name}`, async () => {
    test.setTimeout(600_000);
    const { VIRTUAL_ENV } = await install(name);
    const driver = path.join(import.meta.dirname, "drivers/run_snippets.py");
    await expectRunsToPass(runs, async () => [path.join(VIRTUAL_ENV, "bin/python"), driver]);
  });
}
