import { code } from "../code";
import type { Fix } from "../types";

// Fixes that more than one guide offers.

export const ROLL_BACK: Fix = {
  id: "roll-back",
  title: "If it came with one prompt version, model or release, go back to the one before",
  body: "That ends it for your users while you look. Then compare the two: an instruction to keep trying, a renamed tool, a changed schema or a smaller model is the usual difference. Keep the inputs of a few bad runs as a test for the next version.",
};

export const BREAK_LOOP: Fix = {
  id: "break-loop",
  title: "If one tool is called over and over, refuse the repeat and tell the model why",
  body: "A loop uses up any number of steps, and each round costs more than the last as the history grows. Count equal calls within a run, and answer the third with words in place of the result that the model has already ignored. Leave out tools that are meant to be polled.",
  snippet: {
    standalone: true,
    typescript: () => code`
      const seen = new Map<string, number>(); // one for each run

      async function runOnce(name: string, input: unknown) {
        const key = JSON.stringify([name, input]);
        const times = (seen.get(key) ?? 0) + 1;
        seen.set(key, times);
        if (times < 3) return await runTool(name, input);
        return "You already have this result. Try something else, or answer with what you know.";
      }`,
    python: () => code`
      import json
      from collections import Counter

      seen = Counter()  # one for each run

      def run_once(name, arguments):
          key = json.dumps([name, arguments], sort_keys=True)
          seen[key] += 1
          if seen[key] < 3:
              return run_tool(name, arguments)
          return "You already have this result. Try something else, or answer with what you know."`,
  },
};

export const HANDLE_LIMIT: Fix = {
  id: "handle-limit",
  title: "Tell the user when a run stops unfinished",
  body: "Some run will reach any limit. Catch that case and say what was done and what was not, since tools may already have changed things. Keep the history, so that the user can choose to go on.",
  recipe: "atLimit",
};

export const DROP_REPETITION: Fix = {
  id: "drop-repetition",
  title: "If the answer repeats itself, discard it and ask again with the same limit",
  body: "More room only buys more of the same passage. The model falls into the loop by chance, so a fresh try often ends well, provided that its temperature is not zero. Keep the repeated text out of the history, where it would start the loop again.",
  snippet: {
    typescript: (sdk, values) => code`
      // Its last 40 characters, five times over. Ask this only of an answer that was truncated.
      const repeats = (text: string) => text.slice(-4000).split(text.slice(-40)).length > 5;

      for (let tries = 0; tries < 2; tries++) {
        ${sdk.getReply({ limit: "limit" }, values.present)}
        const cutOff = ${sdk.reply.cutOff};
        if (!cutOff) return reply;
        if (!repeats(${sdk.reply.text})) break;
      }
      throw new Error("The model did not finish its answer");`,
    python: (sdk, values) => code`
      def repeats(text):
          # Its last 40 characters, five times over. Ask this only of an answer that was truncated.
          return text[-4000:].count(text[-40:]) >= 5

      for _ in range(2):
          ${sdk.getReply({ limit: "limit" }, values.present)}
          cut_off = ${sdk.reply.cutOff}
          if not cut_off or not repeats(${sdk.reply.text}):
              break
      if cut_off:
          raise RuntimeError("The model did not finish its answer")`,
  },
};
