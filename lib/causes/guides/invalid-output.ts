import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";
import { ROLL_BACK } from "./shared-fixes";

export const INVALID_OUTPUT: CauseGuide = {
  title: CAUSE_LABELS.invalid_output,
  summary: "An answer came whole, and failed its parser or schema.",
  happened: [
    "The model stopped normally, and the code that read its answer rejected it: prose or a code fence around the JSON, a missing field, a value outside an enum, or a rule that only your validator knows.",
    "A schema in the prompt is a request, and JSON mode promises only JSON. An answer that failed because it reached the output limit is counted as Truncated, and not here.",
  ],
  confirm: [
    "Open an example. The call stopped normally, and the step that read its answer failed.",
    "Read the validator's error in your own logs. The same field every time points to the schema. Text that is not JSON at all means that nothing enforces it.",
    "See whether the input had an answer at all. A model with nothing to put in a required field explains itself in prose.",
  ],
  fixes: [
    {
      id: "enforce-schema",
      title: "Have the provider enforce the schema",
      body: "Structured output constrains the answer as it is written, which a request in the prompt does not. Providers support only part of JSON Schema, so go on validating.",
      recipe: "schema",
      notes: {
        openai:
          "Send `response_format` of type `json_schema` with `strict: true`. Type `json_object` checks no schema.",
        openai_responses: "Send `text.format` of type `json_schema` with `strict: true`.",
        anthropic: "Send `output_config.format` of type `json_schema`.",
        gemini: "Send `responseJsonSchema`, with a `responseMimeType` of `application/json`.",
        bedrock: "Send `outputConfig.textFormat` of type `json_schema`, where the model supports it.",
      },
    },
    {
      id: "retry-with-error",
      title: "Send the validator's error back, and ask once more",
      body: "A model that is told which field was wrong usually puts it right. Stop after a second try, and fail openly.",
      snippet: {
        typescript: (sdk) => code`
        for (let tries = 0; tries < 2; tries++) {
          const reply = ${sdk.ask()};
          try {
            return Answer.parse(JSON.parse(${sdk.reply.text}));
          } catch (error) {
            const problem = "Send only the corrected JSON. That was not valid: " + error;
            ${sdk.reply.keep}
            messages.push(${sdk.userMessage("problem")});
          }
        }
        throw new Error("No valid answer in two tries");`,
        python: (sdk) => code`
        from pydantic import ValidationError

        for _ in range(2):
            reply = ${sdk.ask()}
            try:
                answer = Answer.model_validate_json(${sdk.reply.text})
                break
            except ValidationError as error:
                problem = f"Send only the corrected JSON. That was not valid: {error}"
                ${sdk.reply.keep}
                messages.append(${sdk.userMessage("problem")})
        else:
            raise RuntimeError("No valid answer in two tries")`,
      },
    },
    {
      id: "simplify-schema",
      title: "If retries fail too, make the schema possible to satisfy",
      body: 'Let a field be null where the input may lack it, and add a case for "cannot answer". Describe every rule that a validator of yours checks, since the model sees only the schema. Flatten deep nesting, and work out sums and ids in code.',
    },
    ROLL_BACK,
  ],
  avoid: [
    "Don't fill in defaults for what failed to parse. The caller gets a valid object that nobody wrote.",
    "Don't send the same request again without the error. The model has no reason to answer differently.",
    "Don't log the validator's error where answers may not go. It quotes them.",
  ],
  related: ["output_truncated", "bad_tool_call", "provider_refusal"],
};
