import { writeFile } from "node:fs/promises";
import path from "node:path";
import { isBadEnding } from "@/lib/outcome/endings";
import { PYTHON_FRAMEWORKS, pythonInstall } from "@/lib/setup/python-frameworks";
import { FRAMEWORK_PROFILES } from "@/lib/spans/coverage/frameworks";
import { readRun } from "@/testing/frameworks/reading";
import { scenarioNamed } from "@/testing/frameworks/scenarios";
import { startStandIn, UNSCRIPTED } from "@/testing/provider/stand-in";
import { codeOfTab, test } from "../support/first-run";
import { shell } from "../support/shell";
import { expect } from "../support/test";
import { rows } from "../support/trace-pages";
import { frameworkEnvironment } from "./environment";
import { record } from "./frameworks/record";
import { asInDocs, standInSettings } from "./frameworks/senders";

/** A failure that the run got past is true of several scenarios, and a missing finish claims nothing. */
const EVER_TRUE = ["failed", "not_reported"];
/** The client's own retry has no span, and a cancelled call may have none. */
const FEWER_CALLS = ["retry_repairs", "cancelled"];

for (const setup of PYTHON_FRAMEWORKS) {
  test(`the ${setup.name} tab leads to a cut-off run`, async ({ page, project, folder, request }) => {
    test.slow();
    await page.goto(project.url("/traces"));
    const [install, app = "", run = ""] = await codeOfTab(page, "Python", setup.name);
    expect(install).toBe(pythonInstall(setup));
    const environment = await frameworkEnvironment(setup);
    await writeFile(path.join(folder, "app.py"), app);

    const provider = await startStandIn("cut_off");
    const running = shell(run, folder, { ...environment, ...standInSettings(provider.url) }).finally(provider.close);
    if (setup.raises) await expect(running).rejects.toThrow(setup.raises);
    else await running;
    expect(JSON.stringify(provider.requests(UNSCRIPTED))).toMatch(/tokens":16\b/i);

    await expect(rows(page)).toHaveText([/Truncated/]);
    const { traces } = await (await request.get(project.url("/api/v1/traces"))).json();
    expect(traces).toMatchObject([{ call_count: 1, ending: "truncated" }]);
  });

  test(`${setup.name} shows the endings that its profile promises, and nothing false`, async () => {
    test.slow();
    const environment = await frameworkEnvironment(setup);
    const runs = await record(asInDocs(setup), environment);
    const read = runs.map((run) => ({ ...run, ...readRun(run), truth: scenarioNamed(run.scenario) }));

    for (const { id, scenario, calls, requests, marks, truth } of read) {
      const possible = [...EVER_TRUE, ...(truth.marks ?? [])];
      expect.soft(possible, id).toEqual(expect.arrayContaining(marks));
      if (FEWER_CALLS.includes(scenario)) expect.soft(calls, id).toBeLessThanOrEqual(requests);
      else expect.soft(calls, id).toBe(requests);
    }
    const missed = read.filter(({ ending, truth }) => ending !== truth.ending);
    expect(missed.filter(({ ending }) => isBadEnding(ending)).map(({ id }) => id)).toEqual([]);
    const hidden = FRAMEWORK_PROFILES.find(({ key }) => key === setup.key)?.hidden;
    const tried = hidden?.filter((ending) => read.some(({ truth }) => truth.ending === ending));
    expect(new Set(missed.map(({ truth }) => truth.ending))).toEqual(new Set(tried));
  });
}
