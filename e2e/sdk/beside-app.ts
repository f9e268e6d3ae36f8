// An application with an OpenTelemetry set-up and instrumentation of its own, which loads the SDK as CommonJS.
import { createRequire } from "node:module";
import { createOpenAI } from "@ai-sdk/openai";
import { metrics } from "@opentelemetry/api";
import { OpenAIInstrumentation } from "@opentelemetry/instrumentation-openai";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { streamText, wrapLanguageModel } from "ai";
import { type ScriptedTurn, script } from "@/testing/provider/stand-in";

const require = createRequire(import.meta.url);
const { flush, lastwordMiddleware, lastwordSpanProcessor, traceAgent, wrap } = require("lastword-sdk");
const { PROVIDER_URL: baseURL, LASTWORD_URL, PROJECT } = process.env;

const provider = new NodeTracerProvider({
  spanProcessors: [lastwordSpanProcessor({ endpoint: LASTWORD_URL, project: PROJECT })],
});
provider.register();
new OpenAIInstrumentation().setMeterProvider(metrics.getMeterProvider());

const openai = wrap(new (require("openai").OpenAI)({ baseURL, apiKey: "unused", maxRetries: 0 }));
const model = wrapLanguageModel({
  model: createOpenAI({ baseURL, apiKey: "unused" }).chat("gpt-test"),
  middleware: lastwordMiddleware(),
});

const ways: Record<string, (prompt: string) => Promise<unknown>> = {
  chat: (content) => openai.chat.completions.create({ model: "gpt-test", messages: [{ role: "user", content }] }),
  helper: (content) =>
    openai.chat.completions.stream({ model: "gpt-test", messages: [{ role: "user", content }] }).done(),
  responses: (input) => openai.responses.create({ model: "gpt-test", input }),
  ai: async (prompt) =>
    streamText({
      model,
      prompt,
      maxRetries: 0,
      experimental_telemetry: { isEnabled: true },
      onError() {},
    }).consumeStream(),
};

for (const [way, ask] of Object.entries(ways)) {
  for (const turn of ["refusal", "cut_off", "quota"] satisfies ScriptedTurn[]) {
    await traceAgent(`${way} ${turn}`, () => ask(script(`${way}.${turn}`, turn)).catch(() => {}));
  }
}
await flush();
process.exit();
