import { type Attributes, type Context, context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { isObject } from "../../../lib/base/values";
import { isShortCode } from "../../../lib/outcome/fields";
import { type CallContext, labelled, startSpan } from "./context";
import { classOf } from "./errors";
import { safely } from "./warn";

export interface AgentOptions extends CallContext {
  /** Becomes the `operation` of the calls inside. */
  name: string;
}

export interface ToolOptions {
  name: string;
  /** The id of the model's tool call. With it, a run is matched exactly to the call that asked for it. */
  id?: string;
}

/** A promise of any kind comes back as a plain one. */
type Traced<Result> = Result extends PromiseLike<infer Value> ? Promise<Value> : Result;

function traceStep<Result>(name: string, attributes: Attributes, parent: Context, work: () => Result): Traced<Result> {
  const span = safely(() => startSpan(name, SpanKind.INTERNAL, attributes, parent));
  const succeed = <Value>(value: Value): Value => {
    safely(() => span?.end());
    return value;
  };
  const fail = (error: unknown): never => {
    // Only the class is recorded: a message can quote the conversation.
    safely(() =>
      span
        ?.setStatus({ code: SpanStatusCode.ERROR })
        .setAttribute("error.type", classOf(error) ?? "_OTHER")
        .end(),
    );
    throw error;
  };
  const run = (): unknown => {
    const result = work();
    return isObject(result) && typeof result.then === "function"
      ? Promise.resolve(result).then(succeed, fail)
      : succeed(result);
  };
  try {
    return context.with(span ? trace.setSpan(parent, span) : parent, run) as Traced<Result>;
  } catch (error) {
    return fail(error);
  }
}

/** Runs an agent's loop in a span, so that its calls and tools are one trace and the loop can be checked. */
export function traceAgent<Result>(agent: string | AgentOptions, work: () => Result): Traced<Result> {
  const options = typeof agent === "string" ? { name: agent } : agent;
  const parent = labelled(context.active(), options, { "gen_ai.agent.name": options.name });
  return traceStep(`invoke_agent ${options.name}`, { "gen_ai.operation.name": "invoke_agent" }, parent, work);
}

/** Runs a tool in a span. Its arguments and its result are not recorded. */
export function traceTool<Result>(tool: string | ToolOptions, work: () => Result): Traced<Result> {
  const { name: sent, id } = typeof tool === "string" ? { name: tool, id: undefined } : tool;
  // The name often comes straight from the model, which can write anything there.
  const name = isShortCode(sent) ? sent : undefined;
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.id": isShortCode(id) ? id : undefined,
  };
  return traceStep(name ? `execute_tool ${name}` : "execute_tool", attributes, context.active(), work);
}

/** Records that the application's own guardrail blocked a request or an answer. `rule` names the check, not the text. */
export function recordGuardrailBlock(rule: string): void {
  const attributes = {
    "lastword.guardrail": rule,
    "lastword.blocked": true,
    "lastword.block_source": "zespan_guardrail",
  };
  safely(() => startSpan(`guardrail ${rule}`, SpanKind.INTERNAL, attributes, context.active()).end());
}
