import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const ANSWER_TOKENS = 400;

/** A loopback stand-in for Chat Completions. Its answer takes 400 tokens, so a lower limit cuts it off. */
export async function startOpenAiStandIn(): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const asked = (await json(request)) as { model: string; max_tokens?: number; max_completion_tokens?: number };
    const { model, max_tokens = ANSWER_TOKENS, max_completion_tokens: limit = max_tokens } = asked;
    const tokens = Math.min(limit, ANSWER_TOKENS);
    const message = { role: "assistant", content: "The order left the warehouse on", refusal: null };
    response.setHeader("content-type", "application/json").end(
      JSON.stringify({
        id: "chatcmpl-1",
        object: "chat.completion",
        created: Math.floor(Date.now() / 1000),
        model,
        choices: [{ index: 0, message, finish_reason: tokens < ANSWER_TOKENS ? "length" : "stop" }],
        usage: { prompt_tokens: 14, completion_tokens: tokens, total_tokens: 14 + tokens },
      }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, close: () => void server.close() };
}
