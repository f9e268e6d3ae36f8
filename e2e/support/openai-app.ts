// An application as a user would write it: the real SDK, instrumentation and exporter, set up by environment variables.
import { createRequire } from "node:module";
import { trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { OpenAIInstrumentation } from "@opentelemetry/instrumentation-openai";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({
  resource: resourceFromAttributes({ "service.name": "support-desk" }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
});
provider.register();
new OpenAIInstrumentation().setTracerProvider(provider);

// The instrumentation patches the SDK as it is required, so that has to come after.
const { OpenAI } = createRequire(import.meta.url)("openai") as typeof import("openai");
const openai = new OpenAI();

async function ask(route: string, limit: number) {
  await trace.getTracer("support-desk").startActiveSpan(route, async (span) => {
    const messages = [{ role: "user" as const, content: "What became of order 1042?" }];
    await openai.chat.completions.create({ model: "gpt-4o-mini", max_tokens: limit, messages });
    span.end();
  });
}

await ask("answer-ticket", 1024);
await ask("summarize-ticket", 256);
await provider.shutdown();
