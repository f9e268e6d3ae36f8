import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";
import { DROP_REPETITION, ROLL_BACK } from "./shared-fixes";

export const REPETITION: CauseGuide = {
  title: CAUSE_LABELS.repetition,
  summary: "The model said one passage over and over until the output limit stopped it. More room would not help.",
  happened: [
    "Once a passage stands twice in an answer, a third time is the likeliest thing to follow, and the model may never get out. It is commonest with small or quantised models, at a temperature near zero, and in long lists and JSON.",
    "The provider reports an ordinary truncation. But here the limit did its job: it ended an answer that had no end, and you paid for every token up to it.",
  ],
  confirm: [
    "Open an example. The call is Truncated, and far longer than the complete answers of its operation.",
    "Send the same prompt again. If it repeats every time, it is down to the prompt, the schema or a temperature of zero. If not, it is chance.",
    "See whether one model has them all. On a server of your own, suspect its chat template and stop tokens.",
  ],
  fixes: [
    {
      id: "change-sampling",
      title: "Change the sampling: a temperature above zero, or a small penalty on repeats",
      body: "Always taking the likeliest token is what holds a model in a loop. Start from the temperature that the model's maker recommends. Add a penalty only if that is not enough, since it also punishes the keys of JSON and the names in code.",
      notes: {
        openai:
          "Try a `frequency_penalty` of 0.1 to 0.5, where the model takes one: reasoning models do not. vLLM also has `repetition_penalty`.",
        openai_responses: "Remove a low `temperature`, so that the model's default applies.",
        anthropic: "There is no penalty. Remove a low `temperature`, so that the default applies.",
        gemini: "Remove a low `temperature`. Gemini 3 is meant to run at its default of 1, and can loop below it.",
        bedrock:
          "The temperature is `inferenceConfig.temperature`. A penalty, where the model has one, goes in `additionalModelRequestFields`.",
      },
    },
    DROP_REPETITION,
    {
      id: "bound-output",
      title: "Give lists and fields an end",
      body: 'Ask for "at most ten" and not for "all", and put `maxItems` on the arrays of a schema. In JSON mode, also ask for JSON in the prompt, or the model may write white space until the limit. Take repeated text out of the input, since a model continues what it sees.',
    },
    ROLL_BACK,
  ],
  avoid: [
    "Don't give the answer more room, or ask the model to continue. You get more of the same passage, later and at a higher price.",
    "Don't trim the repeats and use the rest. The answer stopped where the loop began.",
    "Don't save the answer into the conversation.",
  ],
  related: ["output_truncated", "tool_loop"],
};
