import { asObject } from "../../../../lib/base/values";
import type { Target } from "../attributes";
import { RecordedCall } from "../call";
import { aiSdk } from "../formats/ai-sdk";
import { watchedReadable } from "../streams";
import { safely } from "../warn";
import type { WrapOptions } from "../wrap";

interface ModelRequest {
  params: object;
  model: { provider: string; modelId: string; specificationVersion?: string };
}

/** Fits the AI SDK's `LanguageModelMiddleware`, without needing that package. */
export interface LastwordMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<Result>(options: ModelRequest & { doGenerate: () => PromiseLike<Result> }): Promise<Result>;
  wrapStream<Result extends { stream: ReadableStream }>(
    options: ModelRequest & { doStream: () => PromiseLike<Result> },
  ): Promise<Result>;
}

/** The AI SDK's names have the API after a dot, and some are not the conventions'. */
function providerOf(name: string): string {
  if (name.includes("vertex")) return "gcp.vertex_ai";
  const provider = name.split(".")[0] ?? name;
  return { google: "gcp.gemini", azure: "azure.ai.openai", "amazon-bedrock": "aws.bedrock" }[provider] ?? provider;
}

/** Records each request of a Vercel AI SDK model: `wrapLanguageModel({ model, middleware: lastwordMiddleware() })`. */
export function lastwordMiddleware(options: WrapOptions = {}): LastwordMiddleware {
  // The AI SDK retries from outside the middleware, with the very same prompt object.
  const failedTries = new WeakMap<object, number>();

  async function request<Result>(
    { params, model }: ModelRequest,
    stream: boolean,
    send: () => PromiseLike<Result>,
    see: (result: Result, call: RecordedCall) => Result,
  ): Promise<Result> {
    const { prompt, abortSignal: signal } = asObject(params);
    const target: Target = { client: "ai-sdk", provider: options.provider ?? providerOf(String(model.provider)) };
    const call = RecordedCall.start({
      target,
      format: aiSdk,
      body: { ...params, model: model.modelId },
      stream,
      signal,
    });
    if (!call) return send();
    const key = Array.isArray(prompt) ? prompt : params;
    const attempt = (failedTries.get(key) ?? 0) + 1;
    // Version 7 builds a stream's prompt anew for each try, so there a retry looks like a first try.
    if (attempt > 1 || !stream || model.specificationVersion !== "v4") call.attempt = attempt;
    failedTries.delete(key);
    try {
      const result = await call.run(send);
      return safely(() => see(result, call)) ?? result;
    } catch (error) {
      failedTries.set(key, attempt);
      call.fail(error);
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    wrapGenerate: (asked) =>
      request(asked, false, asked.doGenerate, (result, call) => {
        call.succeed(result);
        return result;
      }),
    wrapStream: (asked) =>
      request(asked, true, asked.doStream, (result, call) => ({
        ...result,
        stream: watchedReadable(result.stream, call),
      })),
  };
}
