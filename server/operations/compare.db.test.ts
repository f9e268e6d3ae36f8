import { expect, test } from "vitest";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { comparisonSchema } from "../api/compare-json";
import { LOCAL_CALLER } from "../auth/caller";
import { createLog } from "../runtime/log";
import { setRuntime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { OPERATIONS } from ".";

function run(name: string, query: string) {
  const sent = { caller: LOCAL_CALLER, query: new URLSearchParams(query), address: "here" };
  return OPERATIONS.find((operation) => operation.name === name).run(sent);
}

test("the reply fits its schema, and its links keep to the runs that were counted", async () => {
  const { db, newProject } = await createTestIngest();
  setRuntime({ db, log: createLog("error"), settings: readSettings({}) });
  const { send, project } = await newProject();
  const runs = (release: string, finish: string, length: number) =>
    Array.from({ length }, () => call({ finish, resource: { "service.version": release } }));
  await send([...runs("v1", "stop", 40), ...runs("a&b 2", "stop", 20), ...runs("a&b 2", "length", 20)]);

  const reply = comparisonSchema.parse(await run("get_compare", `project=${project.slug}&candidate=a%26b+2`));
  expect(reply).toMatchObject({
    verdict: "fail",
    baseline: { value: "v1", runs: 40, bad: 0 },
    candidate: { value: "a&b 2", runs: 40, bad: 20, bad_rate: { rate: 0.5 } },
  });
  expect(reply.link).toMatch(/^http:\/\/localhost:4318\/compare\?from=/);
  expect(await run("get_compare", new URL(reply.link).search)).toMatchObject(reply);
  expect((await run("get_traces", new URL(reply.routes[0].candidate.link).search)).traces).toHaveLength(20);

  const empty = comparisonSchema.parse(await run("get_compare", "candidate=v1"));
  expect(empty).toMatchObject({ verdict: "wait", baseline: { value: null, link: null }, difference: null });
});
