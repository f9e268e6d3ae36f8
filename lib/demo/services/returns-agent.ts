import { GPT_MINI } from "../models";
import { anyUser } from "../people";
import { type CallRequest, simulateReply } from "../provider";
import type { Recorder, SpanDraft } from "../recorder";
import { type ChatMessage, chainSpan, chatModelSpan, type GraphPlace, thrown, toolSpan } from "../senders/langchain";
import { ALWAYS, type Service } from "../service";
import { tokens } from "../steps";

const AGENT = "returns_agent";
/** A call and its tools are two steps, so this allows eight calls. */
const RECURSION_LIMIT = 16;
const MAX_TOKENS = 1024;
/** The minute of the story at which a new prompt tells the agent to be sure of the policy before it answers. */
const NEW_PROMPT_MINUTE = 45;

const ANSWER = "The demo's answers are placeholders.";
const BABBLE = "Please keep the original packaging for your return. ".repeat(80);
const BAD_ARGUMENTS =
  "Error invoking tool 'find_order' with kwargs {} with error: Error: Received tool input did not match expected schema";

interface ToolUse {
  name: string;
  input: object;
  result: string;
  /** The framework turns the call down, so the tool gets no span. */
  rejected?: true;
}

class ReturnsRun {
  private readonly messages: ChatMessage[];
  private readonly promptTokens: number;
  private step = 0;

  constructor(
    private readonly trace: Recorder,
    question: string,
  ) {
    this.messages = [{ role: "user", content: question }];
    this.promptTokens = tokens(trace, 1400, 0.2);
  }

  get isAtLimit(): boolean {
    return this.step >= RECURSION_LIMIT;
  }

  node(node: string, work: (place: GraphPlace) => void, error?: SpanDraft["error"]): void {
    const place = { agent: AGENT, step: ++this.step, node };
    this.trace.span({ ...chainSpan(place), error }, () => work(place));
  }

  callModel(said: Omit<ChatMessage, "role">, error?: SpanDraft["error"]): void {
    const { trace, messages } = this;
    const request: CallRequest = {
      model: GPT_MINI,
      prompt: said.content,
      inputTokens: this.promptTokens + messages.length * 160,
      maxTokens: MAX_TOKENS,
      answer: said.content === BABBLE ? [MAX_TOKENS, 0] : said.toolCall ? [30, 0.2] : [130, 0.3],
      tool: said.toolCall?.name,
    };
    const reply = simulateReply(trace.random, request);
    if (reply.ending === "failed") return;
    messages.push({ role: "assistant", ...said });
    const record = (place: GraphPlace): void =>
      trace.leaf(chatModelSpan(place, request, reply, messages), reply.durationMs);
    this.node("model_request", record, error);
  }

  useTool({ name, input, result, rejected }: ToolUse): void {
    const { trace } = this;
    this.callModel({ content: "", toolCall: { name, input } });
    this.node("tools", (place) => {
      const callId = `call_${trace.random.hex(16)}`;
      if (!rejected) trace.leaf(toolSpan(place, name, input, result, callId), trace.random.around(90, 0.5));
    });
    this.messages.push({ role: "tool", content: result });
  }
}

/** Gives the error that the graph ends in, if any. */
function handleReturn(trace: Recorder, loopRisk: number): SpanDraft["error"] {
  const { random } = trace;
  const order = random.hex(8);
  const run = new ReturnsRun(trace, `Can I return order ${order}?`);
  if (random.chance(0.04)) run.useTool({ name: "find_order", input: {}, result: BAD_ARGUMENTS, rejected: true });
  run.useTool({ name: "find_order", input: { order }, result: "Delivered 12 days ago." });

  const search = { name: "search_policy", input: { query: "return window" }, result: "No exact match." };
  if (random.chance(loopRisk)) {
    while (!run.isAtLimit) run.useTool(search);
    const message = `Recursion limit of ${RECURSION_LIMIT} reached without hitting a stop condition.`;
    return thrown("GraphRecursionError", message);
  }
  if (random.chance(0.6)) run.useTool(search);

  const mishap = random.maybe([
    ["approval", 0.06],
    ["schema", 0.02],
    ["babble", 0.015],
  ] as const);
  if (mishap === "approval") {
    run.callModel({ content: "", toolCall: { name: "issue_refund", input: { order } } });
    const interrupt = thrown("GraphInterrupt", '[{"value":{"actionRequests":[{"name":"issue_refund"}]}}]');
    run.node("HumanInTheLoopMiddleware.after_model", () => undefined, interrupt);
    return undefined;
  }
  const error =
    mishap === "schema" ? thrown("Error", "Failed to parse structured output for tool 'providerStrategy'") : undefined;
  run.callModel({ content: mishap === "babble" ? BABBLE : ANSWER }, error);
  return error;
}

function serve(trace: Recorder): void {
  const isNew = trace.storyMinute >= NEW_PROMPT_MINUTE;
  const attributes = { ...anyUser(trace), "http.request.method": "POST", "http.route": "/api/returns" };
  const request = { name: "POST /api/returns", scope: "@opentelemetry/instrumentation-http", attributes };
  trace.span({ ...request, kind: "server" }, (root) => {
    const version = { "llm.prompt_template.version": isNew ? "returns-5" : "returns-4" };
    trace.span(chainSpan({ agent: AGENT }, version), (graph) => {
      graph.error = handleReturn(trace, isNew ? 0.45 : 0);
      root.attributes["http.response.status_code"] = graph.error ? 500 : 200;
      if (graph.error) root.error = { message: "" };
    });
  });
}

export const RETURNS_AGENT: Service = {
  name: "returns-agent",
  language: "nodejs",
  releases: [["0.9.3", ALWAYS]],
  routes: [{ perMinute: 0.4, run: serve }],
};
