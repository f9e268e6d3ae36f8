import { type CallRequest, type Completion, hasText, type ProviderReply } from "../provider";
import type { DemoAttributes, SpanDraft } from "../recorder";
import { errorOf, finishWord } from "./gen-ai";

const PLACEHOLDER_ANSWER = "The demo's answers are placeholders.";

function completionAttributes(request: CallRequest, reply: Completion): DemoAttributes {
  const refusal = reply.ending === "refusal" ? "I can't help with that." : null;
  const message = { role: "assistant", content: hasText(reply) && !refusal ? PLACEHOLDER_ANSWER : "", refusal };
  const word = finishWord(request, reply);
  const choices = [{ index: 0, message, finish_reason: word }];
  return {
    "llm.finish_reason": word,
    "llm.token_count.prompt": request.inputTokens,
    "llm.token_count.completion": reply.outputTokens,
    "llm.token_count.completion_details.reasoning": reply.reasoningTokens,
    "llm.output_messages.0.message.role": message.role,
    "llm.output_messages.0.message.content": message.content,
    "output.mime_type": "application/json",
    "output.value": JSON.stringify({ id: reply.id, object: "chat.completion", choices }),
  };
}

export function openInferenceSpans(request: CallRequest, reply: ProviderReply): SpanDraft {
  const { model, maxTokens } = request;
  return {
    name: "OpenAI Chat Completions",
    scope: "@arizeai/openinference-instrumentation-openai",
    kind: "internal",
    error: errorOf(reply),
    attributes: {
      "openinference.span.kind": "LLM",
      "llm.system": model.provider,
      "llm.provider": model.provider,
      "llm.model_name": model.name,
      "llm.invocation_parameters": JSON.stringify({ model: model.name, max_completion_tokens: maxTokens }),
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": request.prompt,
      ...(reply.ending === "failed" ? {} : completionAttributes(request, reply)),
    },
  };
}
