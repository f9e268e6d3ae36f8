import { HAIKU } from "../models";
import { anyUser } from "../people";
import type { Recorder } from "../recorder";
import { openLlmetryAnthropicStream } from "../senders/gen-ai";
import { ALWAYS, type Service } from "../service";
import { call, handleRequest, tokens } from "../steps";

function rewrite(trace: Recorder): void {
  handleRequest(trace, "rewrite", anyUser(trace), () =>
    call(trace, openLlmetryAnthropicStream, {
      model: HAIKU,
      prompt: `Rewrite paragraph ${trace.random.hex(8)}.`,
      inputTokens: tokens(trace, 620, 0.5),
      maxTokens: 600,
      answer: [230, 0.55],
      stream: true,
    }),
  );
}

/** Its instrumentation reports no ending, so a cut-off shows only as output that reached the limit. */
export const EDITOR: Service = {
  name: "editor",
  language: "nodejs",
  releases: [["7.0.3", ALWAYS]],
  routes: [{ perMinute: 0.18, run: rewrite }],
};
