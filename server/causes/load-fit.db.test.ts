import { expect, test } from "vitest";
import { listTraces } from "@/db/traces/trace-list";
import { fixesFor } from "@/lib/alerts/fixes";
import { CAUSE_GUIDES } from "@/lib/causes";
import { fittedFirst } from "@/lib/causes/fit/fitted-cause";
import { filterWith } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { loadFit } from "./load-fit";

const ingest = await createTestIngest();
const CUT = { finish: "length" };
const REPEATS = { ...CUT, attributes: { "lastword.repetition": true } };

/** An agent's run of so many calls. `looping` gives every tool the same arguments. */
function run(steps, { stopped = false, looping = false, start = Date.now() - 120_000 } = {}) {
  const agent = span({
    name: "invoke_agent support",
    scope: "opentelemetry.instrumentation.openai_agents",
    start,
    durationMs: steps * 200,
    failed: stopped,
    resource: { "service.name": "helpdesk", "telemetry.sdk.language": "python" },
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": "support",
      ...(stopped && { "error.type": "MaxTurnsExceeded" }),
    },
  });
  const children = Array.from({ length: steps }, (_, step) => {
    const answers = !stopped && step === steps - 1;
    const at = { parent: agent, start: start + step * 200, durationMs: 90 };
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "search",
      "lastword.arguments_hash": looping ? "a0" : `a${step}`,
    };
    const tool = span({ ...at, name: "execute_tool search", start: at.start + 100, attributes });
    return answers ? [call(at)] : [call({ ...at, finish: "tool_calls" }), tool];
  });
  return [agent, ...children.flat()];
}

const times = (count, make) => Array.from({ length: count }, make).flat();
const earlierAnswers = () => times(12, () => run(9, { start: Date.now() - 3_600_000 }));

async function advice(scope, cause, origin?) {
  const fitted = await loadFit(scope, cause, filterWith({ cause: [cause] }), origin);
  return { ...fitted, fixes: fittedFirst(CAUSE_GUIDES[cause].fixes, fitted.fit).map(({ id }) => id) };
}

test("a step limit is sized from the answered runs, for the framework that stopped them", async () => {
  const scope = await ingest.newProject();
  await scope.send([...earlierAnswers(), ...times(4, () => run(6, { stopped: true }))]);
  const { fit, runs, fixes } = await advice(scope, "step_limit");
  expect(fit.diagnoses[0].title).toBe("Answered runs take up to 9 steps; these stopped at 6");
  expect(runs).toMatchObject({ framework: "openai_agents", suggestion: { steps: 14 } });
  expect(fixes[0]).toBe("raise-steps");
});

test("a step limit that is a tool loop is never told to raise the limit, and its figures agree with their lists", async () => {
  const scope = await ingest.newProject();
  const looping = times(4, () => run(6, { stopped: true, looping: true }));
  await scope.send([...earlierAnswers(), ...looping, ...run(7, { looping: true })]);
  for (const origin of [undefined, looping[0]]) {
    const { fit, runs, fixes } = await advice(scope, "step_limit", origin);
    expect(fit.diagnoses[0].detail).toContain("search ran 6 times in a row");
    expect(runs.suggestion).toBeUndefined();
    expect(fixes).toEqual(["break-loop", "handle-limit", "roll-back"]);
  }

  const { fit, place } = await advice(scope, "tool_loop");
  const counts = fit.figures.slice(0, 3);
  expect(counts.map(({ value }) => value)).toEqual(["5", "1", "4"]);
  for (const { value, filter } of counts) {
    const { traces } = await listTraces(scope, filterWith({ ...place, ...filter }), { limit: 50 });
    expect(traces).toHaveLength(Number(value));
  }
});

test("a cut-off that is a repetition is never told to raise the limit", async () => {
  const t = await startAlertingTest(ingest);
  await t.addRule();
  await t.send(10, REPEATS);
  await t.tick();
  expect(t.receiver.received[0].json.data.first_step).toMatch(/^If the answer repeats itself/);
  const { cutOff, fixes } = await advice(t.scope, "output_truncated");
  expect(cutOff.suggestion).toBeUndefined();
  expect(fixes).toEqual(["drop-repetition"]);
  expect(fixesFor("output_truncated", { fix: fixes[0] }).map(({ id }) => id)).toEqual(fixes);
});

test.each([
  [6, /^60% repeat themselves: If the answer repeats itself.*\. 40% show no repetition: Raise the output limit/],
  [3, /^70% show no repetition: Raise the output limit.*\. 30% repeat themselves: If the answer repeats itself/],
])("an alert on 10 cut-offs, of which %d repeat, gives each share its fix", async (repeats, step) => {
  const t = await startAlertingTest(ingest);
  await t.addRule();
  await t.send(repeats, REPEATS);
  await t.send(10 - repeats, CUT);
  await t.tick();
  expect(t.receiver.received[0].json.data.first_step).toMatch(step);
});
