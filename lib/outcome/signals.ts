import type { RunEnding } from "./endings";

export interface SignalRecord {
  /** The ending, unless the agent gets past it. `control` is thrown only to steer, and ends nothing. */
  means: RunEnding | "control";
  why: string;
  /** Error classes and codes, without their module. */
  classes?: string;
  /** How the error's message begins, for senders that record no class and classes with several meanings. */
  message?: RegExp;
  /** Any code can throw this, so it counts only where the run's shape agrees. */
  vague?: true;
}

/** What a span can say of how its agent stopped. The keys are stored, so never rename one. */
const TABLE = {
  returned: { means: "answered", why: "The agent ended without an error. It has no recorded calls." },
  result: { means: "answered", why: "The agent handed over its final result." },
  left_open: { means: "unknown", why: "The agent's span was closed with no result, as when its task is cancelled." },
  counted_out: {
    means: "unknown",
    why: "The team stopped at its number of messages or turns, which may be its plan or its limit.",
  },
  error: { means: "failed", why: "The agent's span ended in an error." },

  interrupt: {
    means: "waiting",
    why: "The graph was interrupted, and waits to be resumed.",
    classes: "GraphInterrupt NodeInterrupt GraphDrained",
  },
  approval: {
    means: "waiting",
    why: "A tool call waits for approval, or for a result from outside the run.",
    classes: "ApprovalRequired CallDeferred",
  },
  suspended: {
    means: "waiting",
    why: "The agent was suspended, and waits for a person or an event.",
    classes: "InterruptException HumanFeedbackPending WaitingForEvent NodeInterruptedError ToolInterruptError",
  },
  no_result: {
    means: "waiting",
    why: "A tool was begun and gave no result, which is how the framework records a wait for approval.",
    vague: true,
  },
  steering: {
    means: "control",
    why: "The framework threw this to steer the run.",
    classes: `ParentCommand GraphBubbleUp ModelRetry RetryModelRequest SkipModelRequest SkipToolValidation
      SkipToolExecution`,
    message: /^Multiple handoffs requested/,
  },

  cancelled: {
    means: "cancelled",
    why: "The caller cancelled the run.",
    classes: "RunCancelled WorkflowCancelledByUser",
    message: /^Agent interrupted\.|^Result error: aborted_/,
  },
  aborted: {
    means: "cancelled",
    why: "The caller aborted the run.",
    classes: `AbortError APIUserAbortError ResponseAborted CancelledError GeneratorExit KeyboardInterrupt
      OperationCanceledException CancellationException`,
    message: /^(?:Abort(?:ed)?$|(?:Request|Th(?:is|e) operation) was aborted\.?$)/m,
    vague: true,
  },

  tripwire: {
    means: "guardrail",
    why: "A guardrail of the application tripped, and stopped the run.",
    classes: `InputGuardrailTripwireTriggered OutputGuardrailTripwireTriggered ToolInputGuardrailTripwireTriggered
      ToolOutputGuardrailTripwireTriggered TripWire`,
    message:
      /^(?:Guardrail tripwire triggered|(?:In|Out)put guardrail triggered|Failed to run function tools: Tool\w{1,6}GuardrailTripwireTriggered)/,
  },
  pii: {
    means: "guardrail",
    why: "The application's PII middleware found personal data, and stopped the run.",
    classes: "PIIDetectionError",
  },
  task_guardrail: {
    means: "guardrail",
    why: "The output did not pass the application's guardrail, and the retries ran out.",
    message: /^(?:Task failed guardrail(?: \d{1,4})?|Agent's guardrail failed) validation after/,
  },
  processor: {
    means: "guardrail",
    why: "A processor of the application stopped the run.",
  },

  cut_off: {
    means: "truncated",
    why: "The framework gave up on an answer that hit the output limit.",
    classes: `MaxTokensReachedException MaxTokensError IncompleteToolCall OutputTokenLimitExceeded
      IncompleteOutputException LengthFinishReasonError`,
    message: /^Could not parse response content as the length limit was reached/,
  },
  returned_cut: {
    means: "truncated",
    why: "The agent has no recorded calls, and its last message was truncated at the output limit.",
  },
  no_final_response: {
    means: "stream_cut",
    why: "The framework gave up on a stream that ended before its response was whole.",
    message: /^Model did not produce a final response/,
  },
  refused: {
    means: "refusal",
    why: "The framework reported that the model declined.",
    classes: "ModelRefusalError OpenAIRefusalError",
    message: /^(?:Model refused to produce output|Content filter triggered\. Refusal: )/,
  },

  recursion_limit: {
    means: "step_limit",
    why: "The graph reached its recursion limit before it reached an end.",
    classes: "GraphRecursionError",
    message: /^Recursion limit of \d{1,9} reached/,
  },
  call_limit: {
    means: "step_limit",
    why: "The agent's middleware stopped it at its limit of model or tool calls.",
    classes: "ModelCallLimitExceededError ModelCallLimitMiddlewareError ToolCallLimitExceededError",
    message: /^(?:Model call limits exceeded|(?:Tool|'[^']{1,200}' tool) call limit reached:)/,
  },
  out_of_steps: {
    means: "step_limit",
    why: "The agent ran out of steps, and gave a fixed apology in place of an answer.",
    message:
      /^(?:Sorry, need more steps to process this request|Agent stopped due to (?:iteration limit|max iterations))/,
  },
  max_turns: {
    means: "step_limit",
    why: "The agent used all its turns without a final answer.",
    classes: "MaxTurnsExceeded MaxTurnsExceededError",
    message: /^Max turns (?:\(\d{1,9}\) )?exceeded/,
  },
  usage_limit: {
    means: "step_limit",
    why: "The agent reached its limit of requests, tool calls, tokens or cost.",
    classes: "UsageLimitExceeded",
  },
  llm_calls_limit: {
    means: "step_limit",
    why: "The run reached its limit of model calls.",
    classes: "LlmCallsLimitExceededError",
  },
  result_limit: {
    means: "step_limit",
    why: "The agent reached its limit of turns or its budget.",
    message:
      /^(?:Result error: |Claude Code returned an error result: )?(?:error_max_(?:turns|budget_usd)|Reached maximum (?:number of turns|budget))/,
  },
  limit: {
    means: "step_limit",
    why: "The agent reached its limit of steps or tokens.",
    classes: "AgentMaxStepsError",
    message: /^(?:Max iterations of \d{1,9} reached|Exceeded maximum tool call iterations)/,
  },
  forced_answer: {
    means: "step_limit",
    why: "The agent used all its steps, and the framework forced a last answer.",
  },

  unparsed: {
    means: "invalid_output",
    why: "The answer failed its parser or schema.",
    classes: `OutputParserException StructuredOutputParsingError StructuredOutputValidationError
      MultipleStructuredOutputsError AI_NoObjectGeneratedError STRUCTURED_OUTPUT_SCHEMA_VALIDATION_FAILED
      StructuredOutputException StructuredOutputError ConverterError AgentParsingError ResponseParsingError AdapterParseError`,
    message:
      /^(?:Failed to parse(?: structured output|\. Text:)|The model has called multiple tools: |Invalid output type|Invalid JSON(?: provided| when parsing|: \{)|Structured output validation failed|Output validation failed during streaming|Error reading response: invalid structured output JSON)/,
  },
  output_retries: {
    means: "invalid_output",
    why: "The answer failed its validation on every try.",
    classes: "OutputRetriesExceeded",
    message:
      /^(?:Exceeded maximum (?:output retries|retries \(\d{1,9}\) for (?:output|result) validation)|(?:Result error: )?error_max_structured_output_retries)/,
  },
  validation: {
    means: "invalid_output",
    why: "The agent threw a validation error over its last answer.",
    classes: "ValidationError ZodError $ZodError AI_TypeValidationError AI_JSONParseError InstructorRetryException",
    message: /^(?:\d{1,4} validation errors? for |Schema validation failed\. Parse Errors)/,
    vague: true,
  },

  timed_out: {
    means: "failed",
    why: "The run was stopped by a time-out.",
    classes: "TimeoutError WorkflowTimeoutError",
    message: /^(?:The operation was aborted due to timeout|Node '[^']{1,200}' execution timed out)/,
    vague: true,
  },
  handled: { means: "failed", why: "A tool failed, and the framework told the model so.", vague: true },
  unknown_tool: {
    means: "failed",
    why: "The model asked for a tool that does not exist, and the framework gave up.",
    message: /^Tool (?:'?[\w.-]{1,200}'? )?not found/,
    vague: true,
  },
} as const satisfies Record<string, SignalRecord>;

export type Signal = keyof typeof TABLE;
export const SIGNALS: Record<Signal, SignalRecord> = TABLE;

export const SIGNAL_ENTRIES = Object.entries(SIGNALS) as [Signal, SignalRecord][];
const BY_CLASS = new Map(
  SIGNAL_ENTRIES.flatMap(([signal, { classes }]) => classes?.split(/\s+/).map((name) => [name, signal] as const) ?? []),
);

export function isSignal(value: unknown): value is Signal {
  return typeof value === "string" && Object.hasOwn(TABLE, value);
}

export function signalOfClass(name: unknown): Signal | undefined {
  return typeof name === "string" ? BY_CLASS.get(name.slice(name.lastIndexOf(".") + 1)) : undefined;
}

/** As much of a message as any pattern needs. */
export const MAX_OPENING_LENGTH = 400;

export function signalOfMessage(message: string): Signal | undefined {
  return SIGNAL_ENTRIES.find(([, record]) => record.message?.exec(message)?.index === 0)?.[0];
}

/** A wait or a hand-over is no error, whatever its span's status. */
export function isControlFlow(signal: Signal | undefined): boolean {
  const means = signal && SIGNALS[signal].means;
  return means === "waiting" || means === "control";
}
