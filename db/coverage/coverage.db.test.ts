import { expect, test } from "vitest";
import { filterWith } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { coverageReport } from "./coverage";

const { newProject } = await createTestIngest();

test("neither a call at its limit without a finish, nor a word that Lastword does not know, is reported", async () => {
  const scope = await newProject();
  const atLimit = call({ finish: "length" });
  delete atLimit.attributes["gen_ai.response.finish_reasons"];
  await scope.send([atLimit, call({ finish: "halted_by_gateway" }), call()]);
  expect((await callMetrics(scope, filterWith())).counts).toMatchObject({
    likely_truncated: 1,
    not_reported: 1,
    ok: 1,
  });
  expect(await coverageReport(scope, filterWith())).toMatchObject({
    calls: 3,
    notReported: 2,
    unknownFinishWords: [{ value: "halted_by_gateway", count: 1, services: ["checkout"] }],
  });
});
