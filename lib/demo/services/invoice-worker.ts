import { OPENAI_FAILS } from "../failures";
import { GPT_REASONING } from "../models";
import type { CallRequest } from "../provider";
import type { Recorder } from "../recorder";
import { openInferenceSpans } from "../senders/openinference";
import { ALWAYS, hours, type Service } from "../service";
import { call, consume, query, tokens } from "../steps";

const RISKS: CallRequest["risks"] = [
  [OPENAI_FAILS.context, 0.012],
  [OPENAI_FAILS.policy, 0.015],
  ["refusal", 0.02],
];

/** Hard invoices take more reasoning than the limit allows. The worker then asks once more, with room. */
function extractInvoice(trace: Recorder, risks = RISKS): void {
  consume(trace, "extract-invoice", { "llm.prompt_template.version": "invoice-9" }, () => {
    const request: CallRequest = {
      model: GPT_REASONING,
      prompt: `Extract the fields of invoice ${trace.random.hex(8)}.`,
      inputTokens: tokens(trace, 2600, 0.5),
      maxTokens: 2000,
      answer: [160, 0.3],
      reasoning: [560, 0.68],
      risks,
    };
    let reply = call(trace, openInferenceSpans, request);
    if (reply.ending === "length") {
      reply = call(trace, openInferenceSpans, { ...request, maxTokens: 6000, reasoning: [2400, 0.2], risks: [] });
    }
    if (reply.ending === "stop") query(trace, "INSERT", "invoices");
  });
}

/** The staging account runs out of credit, until someone tops it up. */
function extractInStaging(trace: Recorder): void {
  const spent = trace.storyMinute >= hours(-8) && trace.storyMinute < hours(-4);
  extractInvoice(trace, spent ? [[OPENAI_FAILS.quota, 1]] : RISKS);
}

export const INVOICE_WORKER: Service = {
  name: "invoice-worker",
  language: "nodejs",
  releases: [
    ["2.4.1", ALWAYS],
    ["2.5.0", hours(1.5)],
  ],
  routes: [
    { perMinute: 0.25, run: extractInvoice },
    { perMinute: 0.04, environment: "staging", run: extractInStaging },
  ],
};
