import { BEDROCK_FAILS } from "../failures";
import { BEDROCK_HAIKU, BEDROCK_NOVA } from "../models";
import type { Recorder } from "../recorder";
import { otelBedrock } from "../senders/gen-ai";
import { ALWAYS, type Service } from "../service";
import { callWithRetries, consume, query, tokens } from "../steps";

function triageTicket(trace: Recorder): void {
  consume(trace, "triage-ticket", { "lastword.prompt_version": "triage-5" }, () => {
    const reply = callWithRetries(trace, otelBedrock, {
      model: trace.random.chance(0.6) ? BEDROCK_HAIKU : BEDROCK_NOVA,
      prompt: `Triage ticket ${trace.random.hex(8)}.`,
      inputTokens: tokens(trace, 1100, 0.5),
      maxTokens: 512,
      answer: [95, 0.45],
      risks: [
        [BEDROCK_FAILS.rateLimit, 0.03],
        ["output_blocked", 0.018],
      ],
    });
    if (reply.ending === "stop") query(trace, "UPDATE", "tickets");
  });
}

export const TICKET_WORKER: Service = {
  name: "ticket-worker",
  language: "python",
  releases: [["5.2.0", ALWAYS]],
  routes: [{ perMinute: 0.35, run: triageTicket }],
};
