import type { RunEnding } from "@/lib/outcome/endings";
import type { CallEvidence, Usage } from "@/lib/outcome/evidence";
import type { Signal } from "@/lib/outcome/signals";
import type { Framework } from "./run/frameworks";
import type { SpanDimensions } from "./types";

/** A `detail` span adds evidence to the call above it, and is a call itself only where there is none. */
export type SpanKind = "call" | "detail" | "wrapper" | "embedding" | "tool" | "agent" | "guardrail";

export interface ToolRef {
  name?: string;
  id?: string;
}

/** What was wrong with a tool call that a framework turned down. */
export type ToolRejection = "name" | "arguments";

/** How an exchange went, from a sender that watched it on the wire. */
export interface Exchange {
  streamOpened?: true;
  /** The provider said how every choice ended. */
  finished?: true;
  cancelled?: true;
  errorInReply?: true;
}

/** The evidence that a span or a log record can hold about an answer. */
export interface AnswerFacts
  extends Pick<CallEvidence, "finish" | "finishFrom" | "statusIncomplete" | "promptBlocked" | "output" | "outputFrom"> {
  /** The tools that a call asked for, in order, or the one that a tool span ran. */
  tools?: ToolRef[];
  /** A keyed hash of the prompt. */
  promptHash?: string;
  /** The output ends in one passage said over and over. */
  repeats?: true;
  /** The span's prompt, result or error tells of an earlier tool call that was turned down. */
  toolRejected?: ToolRejection;
  /** The prompt ends in just enough equal uses of a tool to make a loop. */
  promptLoops?: true;
}

/**
 * What one span says of itself, free of content. Calls are derived from these alone, so they hold evidence and not
 * verdicts: a better rule can then be applied to history. They are stored as JSON; never rename a key.
 */
export interface SpanFacts
  extends AnswerFacts,
    Pick<CallEvidence, "stated" | "provider" | "usage" | "maxTokens" | "error" | "errorFrom" | "attempt"> {
  sender?: string;
  /** Which of a sender's libraries wrote the span, where they behave differently. */
  variant?: string;
  /** A try that another followed, recorded inside the span of that one. */
  givenUp?: true;
  /** The framework whose hooks wrote the span, where its sender also watches the providers' clients. */
  library?: string;
  kind?: SpanKind;
  model?: string;
  /** The provider handed the call to this other model. */
  servedModel?: string;
  /** The tokens of a compaction on the way, which the provider bills beside `usage`. */
  compaction?: Usage;
  /** The end of the provider's response id: enough to tell two responses apart. */
  responseId?: string;
  /** The call went to OpenAI's Responses API. */
  responsesApi?: true;
  /** A cache gave the answer, whatever counts another span has of it. */
  fromCache?: true;
  streaming?: boolean;
  exchange?: Exchange;
  firstChunkMs?: number;
  /** How long the call took, where its span was written only as it ended. */
  elapsedMs?: number;
  /** The place for the finish was written, and left empty. */
  blankFinish?: "list" | "message";
  /** The span's status, on a call with no finish word. */
  statusOk?: true;
  /** `error.type` was set on a span whose status is not an error. */
  softError?: true;
  /** Some attributes were dropped on the way, so the absence of one proves nothing. */
  lossy?: true;
  /** Our SDK sent only the shape of this span, which another library wrote. It may be that library's own. */
  outline?: true;
  toolChoiceForced?: true;
  /** A tool call in this call's own output is flagged as turned down. */
  ownToolRejected?: ToolRejection;
  /** A keyed hash of a tool's arguments and result. */
  toolHash?: string;
  /** The attribute and value by which a guardrail said that it blocked. */
  guardrailVerdict?: [attribute: string, value: string];
  /** What the span threw or reported as it ended. Every agent and every other span with an error has one. */
  signal?: Signal;
  framework?: Framework;
  /** The name that a framework gave the agent, outside the attributes that name an operation. */
  agentName?: string;
  /** A request's method and route, where its name is something else. */
  route?: string;
  /** It has a parent, and names a route or a GraphQL operation that was served. */
  namesRequest?: true;
  /** Its parent is in another process, which may report elsewhere. */
  receives?: true;
  /** A queued task that ended by asking to be run again. */
  retriesLater?: true;
  /** A node of a LangGraph graph, whose parent is the graph. */
  graphNode?: true;
  /** The steps that an agent may take, where reaching them is not reported. */
  stepLimit?: number;
  /** The agent ended while its history still waited for an answer. */
  tookNoAnswer?: true;
  /** What made the agent around this call stop waiting for it. Derived, and never stored. */
  leftBy?: "caller" | "error";
  statedEnding?: RunEnding;
  /** The answer that a step passed on, for a call below it that does not say how it ended. */
  relayed?: AnswerFacts & { usage: Usage };
  droppedFields?: string[];
  own?: SpanDimensions;
  resource?: SpanDimensions;
}

/** What one log record says of its span, free of content. */
export interface LogFacts extends AnswerFacts {
  /** The span repeats a call that another trace counts: see `echoes.ts`. */
  countedIn?: SpanPlace;
  /** What such a span says of this call. */
  twin?: SpanFacts;
}

export interface SpanPlace {
  traceId: string;
  spanId: string;
}

/** Its sender stated the finish or watched the exchange, so another span of the same call can add nothing to the ending. */
export function sawWholeEnding({ stated, exchange }: SpanFacts): boolean {
  return stated?.finish_normalized !== undefined || exchange !== undefined;
}
