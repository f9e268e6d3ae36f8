import { expect, test } from "@playwright/test";
import { deriveRun, readRun } from "@/testing/frameworks/reading";
import { SCENARIOS, scenarioNamed } from "@/testing/frameworks/scenarios";
import { SECRET } from "@/testing/provider/content";
import type { Env } from "../support/shell";
import { sdkEnvironment } from "./environment";
import type { Recording } from "./frameworks/record";
import {
  type Api,
  DRIVERS,
  type Driver,
  everyEnding,
  NEIGHBOURS,
  type Run,
  recordWithSdk,
  truthOf,
} from "./frameworks/with-sdk";

const FRAMEWORKS: Driver[] = ["litellm", "langgraph", "pydantic_ai", "openai_agents"];

/** The framework returns as usual after a call for a tool. Only the application can say why, with `set_ending`. */
const UNTOLD = ["quiet_step_limit", "waiting", "structured", "output_repaired"];
/** The framework turns these down before any span of ours begins. */
const UNMARKED = ["unknown_tool", "fatal_unknown_tool", "bad_arguments", "output_repaired"];
/** The endings that other instrumentation most often gets wrong, and one that takes two calls. */
const HARD_TO_SEE = ["tool_call", "refusal", "overload", "no_finish"];

test.describe.configure({ timeout: 600_000 });

let installed: Promise<Env> | undefined;

async function record(runs: Run[], setup?: string): Promise<(Run & Recording)[]> {
  installed ??= sdkEnvironment("sdk-frameworks");
  return recordWithSdk(runs, await installed, setup);
}

/** Each request that the stand-in answered is one call, from our SDK, with the ending that it was given. */
function expectTrueCalls(run: Run & Recording): void {
  const calls = deriveRun(run)
    .filter(({ role }) => role === "call")
    .map(({ sender, chips, outcome: { finish_raw, error_kind } }) => ({ sender, chips, finish_raw, error_kind }));
  const turns = run.turns.slice(0, Math.max(1, run.requests));
  expect.soft(calls, run.id).toEqual(turns.map((turn) => ({ sender: "lastword-sdk", ...truthOf(run.api, turn) })));
}

test("under each framework", async () => {
  const bare = FRAMEWORKS.flatMap((driver) =>
    DRIVERS[driver].apis.flatMap((api) =>
      DRIVERS[driver].ways
        .filter((way) => way !== "ask_model")
        .flatMap((way) => everyEnding({ driver, api, way, around: "nothing" })),
    ),
  );
  const inAgent = FRAMEWORKS.flatMap((driver) =>
    Object.entries(SCENARIOS).map(([scenario, { turns }]): Run => {
      const way = scenario.startsWith("streamed") ? "stream" : "run_async";
      return { driver, api: DRIVERS[driver].apis[0] as Api, way, around: "agent", scenario, turns };
    }),
  );
  const runs = await record([...bare, ...inAgent]);

  await test.step("a program that is not changed shows every ending, once", () => {
    const made = runs.filter(({ around }) => around === "nothing");
    expect(made).toHaveLength(bare.length);
    made.forEach(expectTrueCalls);
  });

  await test.step("an agent span gives the run's ending, and no false mark", () => {
    const made = runs.filter(({ around }) => around === "agent");
    expect(new Set(made.map(({ driver }) => driver))).toEqual(new Set(FRAMEWORKS));
    for (const run of made) {
      const [{ ending, marks }, truth] = [readRun(run), scenarioNamed(run.scenario)];
      expect.soft(ending, run.id).toBe(UNTOLD.includes(run.scenario) ? "ended_on_tool" : truth.ending);
      const isUnseen = UNTOLD.includes(run.scenario) || UNMARKED.includes(run.scenario);
      // A failure that the run got past is true of several scenarios.
      const shown = marks.filter((mark) => mark !== "failed");
      expect.soft(shown, run.id).toEqual(isUnseen ? [] : (truth.marks ?? []));
    }
  });

  await test.step("no text is exported, and no span of the framework's", () => {
    const exported = runs.flatMap(({ spans }) => spans);
    expect(new Set(exported.map(({ scope }) => scope.name))).toEqual(new Set(["lastword-sdk"]));
    expect(JSON.stringify(exported)).not.toMatch(new RegExp(`${SECRET}|my order|warehouse`));
  });
});

for (const [name, { drivers, setup }] of Object.entries(NEIGHBOURS)) {
  test(`beside ${name}, a call counts once, with our ending`, async () => {
    const planned = drivers.flatMap((driver) => {
      const { apis, ways } = DRIVERS[driver];
      // Anthropic's client adds a span of its own.
      const isTried = (api: Api): boolean => api === apis[0] || (driver === "langgraph" && api === "anthropic");
      const tried = driver === "clients" ? apis : apis.filter(isTried);
      const arounds: Run["around"][] = driver === "litellm" ? ["nothing", "request", "agent"] : ["nothing", "agent"];
      return tried.flatMap((api) => ways.flatMap((way) => arounds.map((around) => ({ driver, api, way, around }))));
    });
    const hard = planned.flatMap(everyEnding).filter(({ turns }) => HARD_TO_SEE.includes(turns[0] as string));
    const runs = await record(hard, setup);

    expect(runs).toHaveLength(hard.length);
    runs.forEach(expectTrueCalls);
    for (const driver of drivers) {
      const theirs = runs.flatMap((run) => (run.driver === driver ? run.spans : []));
      expect(theirs.map(({ scope }) => scope.name).join()).toMatch(/instrumentation|genai|pydantic|litellm/);
    }
    const ours = runs.flatMap(({ spans }) => spans.filter(({ scope }) => scope.name === "lastword-sdk"));
    expect(JSON.stringify(ours).includes(SECRET)).toBe(false);
  });
}
