import {
  type Attributes,
  type Context,
  createContextKey,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { asText, isObject, isOneOf } from "../../../lib/base/values";
import { RUN_ENDINGS, type RunEnding } from "../../../lib/outcome/endings";
import { isShortCode } from "../../../lib/outcome/fields";
import { MAX_OPENING_LENGTH, type Signal, signalOfClass, signalOfMessage } from "../../../lib/outcome/signals";
import { activeContext, type CallContext, labelled, runIn } from "./context";
import { classOf } from "./errors";
import { argumentsHash, valueHash } from "./hashes";
import { endSpan, startSpan } from "./spans";
import { safely, warnOnce } from "./warn";

export interface AgentOptions extends CallContext {
  /** Becomes the `operation` of the calls inside. */
  name: string;
}

export interface ToolOptions {
  name: string;
  /** The id of the model's tool call. With it, a run is matched exactly to the call that asked for it. */
  id?: string;
  /** What the model passed, as a value or as JSON text. Only a keyed hash is sent, by which a loop is seen. */
  arguments?: unknown;
}

/** A promise of any kind comes back as a plain one. */
type Traced<Result> = Result extends PromiseLike<infer Value> ? Promise<Value> : Result;

interface Step {
  name: string;
  attributes: Attributes;
  parent: Context;
  isAgent?: true;
  /** What the span says of the step's result. */
  describe?(result: unknown): Attributes;
}

const AGENT = createContextKey("lastword.agent");
const MAX_CAUSES = 4;

/** Which of a framework's known stops this is. Some share a class, and only their first words tell them apart. */
function signalOf(error: unknown, depth = 0): Signal | undefined {
  if (!isObject(error) || depth > MAX_CAUSES) return undefined;
  const signal =
    signalOfClass(error.name) ??
    signalOfClass(error.constructor?.name) ??
    signalOfMessage(asText(error.message)?.slice(0, MAX_OPENING_LENGTH) ?? "");
  // LangChain wraps whatever passes through a middleware.
  return signal ?? (error.constructor?.name === "MiddlewareError" ? signalOf(error.cause, depth + 1) : undefined);
}

/** No message is recorded: it can quote the conversation. */
function recordThrown(span: Span, error: unknown): void {
  span.setStatus({ code: SpanStatusCode.ERROR });
  span.setAttributes({ "error.type": classOf(error) ?? "_OTHER", "lastword.signal": signalOf(error) });
}

function traceStep<Result>({ name, attributes, parent, isAgent, describe }: Step, work: () => Result): Traced<Result> {
  const span = safely(() => startSpan(name, SpanKind.INTERNAL, attributes, parent));
  const end = (record: (span: Span) => void): void => {
    if (!span) return;
    if (span.isRecording()) safely(() => record(span));
    safely(() => endSpan(span));
  };
  const succeed = <Value>(value: Value): Value => {
    end((span) => describe && span.setAttributes(describe(value)));
    return value;
  };
  const fail = (error: unknown): never => {
    end((span) => recordThrown(span.setAttributes(describe?.(undefined) ?? {}), error));
    throw error;
  };
  const run = (): unknown => {
    const result = work();
    return isObject(result) && typeof result.then === "function"
      ? Promise.resolve(result).then(succeed, fail)
      : succeed(result);
  };
  try {
    const inside = span ? trace.setSpan(parent, span) : parent;
    return runIn(isAgent ? inside.setValue(AGENT, span) : inside, run) as Traced<Result>;
  } catch (error) {
    return fail(error);
  }
}

/** Runs an agent's loop in a span, so that its calls and tools are one trace and the loop can be checked. */
export function traceAgent<Result>(agent: string | AgentOptions, work: () => Result): Traced<Result> {
  const options = typeof agent === "string" ? { name: agent } : agent;
  const parent = labelled(activeContext(), options, { "gen_ai.agent.name": options.name });
  const attributes = { "gen_ai.operation.name": "invoke_agent" };
  return traceStep({ name: `invoke_agent ${options.name}`, attributes, parent, isAgent: true }, work);
}

/** States how the run ends, where the spans would not show it. Call it inside `traceAgent`; the last call counts. */
export function setEnding(ending: RunEnding): void {
  const active = activeContext();
  const span = (active.getValue(AGENT) as Span | undefined) ?? trace.getSpan(active);
  if (!isOneOf(RUN_ENDINGS, ending))
    warnOnce(`setEnding() was ignored: an ending is one of ${RUN_ENDINGS.join(", ")}.`);
  else if (span) safely(() => span.setAttribute("lastword.ending", ending));
  else warnOnce("setEnding() was ignored: call it inside traceAgent().");
}

/** Runs a tool in a span. Of its arguments and its result, only keyed hashes are sent. */
export function traceTool<Result>(tool: string | ToolOptions, work: () => Result): Traced<Result> {
  const { name: sent, id, arguments: given }: ToolOptions = typeof tool === "string" ? { name: tool } : tool;
  // The name often comes straight from the model, which can write anything there.
  const name = isShortCode(sent) ? sent : undefined;
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.id": isShortCode(id) ? id : undefined,
  };
  // Before the tool runs, since it may change them.
  const input = given === undefined ? undefined : argumentsHash(given);
  // A result that cannot be compared may have changed, so then there is no evidence of a loop.
  const describe = (result: unknown): Attributes => {
    const output = input && valueHash(result);
    return output ? { "lastword.arguments_hash": input, "lastword.result_hash": output } : {};
  };
  return traceStep(
    { name: `execute_tool ${name ?? ""}`.trimEnd(), attributes, parent: activeContext(), describe },
    work,
  );
}

/** Records that the application's own guardrail blocked a request or an answer. `rule` names the check, not the text. */
export function recordGuardrailBlock(rule: string): void {
  const attributes = {
    "lastword.guardrail": rule,
    "lastword.blocked": true,
    "lastword.block_source": "zespan_guardrail",
  };
  safely(() => endSpan(startSpan(`guardrail ${rule}`, SpanKind.INTERNAL, attributes, activeContext())));
}
