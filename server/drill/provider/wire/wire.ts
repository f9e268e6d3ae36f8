/** What the model says, however its reply ends. */
export interface Content {
  text: string;
  refusal: string;
  tool: string;
  arguments: object;
  /** The output tokens of a reply that is cut off. */
  limit: number;
  /** Those of any other reply. */
  tokens?: number;
  model?: string;
  /** Added to each error's message. */
  note: string;
}

/** The ways in which a response with status 200 can end. */
export type Ending =
  | "stop"
  | "tool_call"
  | "cut_off"
  | "cut_off_in_tool_call"
  | "reasoning_used_budget"
  | "output_block"
  | "prompt_block"
  | "refusal"
  | "empty"
  | "pause";

export type Rejection = "prompt_block" | "rate_limit" | "quota" | "context_length" | "overload";

/** A stream's events, split where its finish begins. */
export interface Events {
  body: object[];
  finish: (object | string)[];
}

/** One API's side of the conversation. */
export interface Wire {
  path: RegExp;
  /** The provider's finish word for each ending that it has. */
  words: Partial<Record<Ending, string>>;
  rejections: Partial<Record<Rejection, [status: number, body: object, headers?: object]>>;
  reply(ending: Ending, id: string, said: Content): object;
  events(ending: Ending, id: string, said: Content): Events;
  errorEvent: object;
  /** The field that also names the server-sent event. */
  eventName?: string;
  /** For a stream that is not one of server-sent events. */
  framing?: { contentType: string; frame(event: object): Buffer };
}

export function outputTokens(ending: Ending, said: Content): number {
  if (ending === "empty") return 0;
  return ending.startsWith("cut_off") || ending === "reasoning_used_budget" ? said.limit : (said.tokens ?? 12);
}

export const hasText = (ending: Ending): boolean => ["stop", "cut_off", "pause"].includes(ending);
export const hasToolCall = (ending: Ending): boolean => ending.endsWith("tool_call");

/** JSON without the quote and brackets that close it. */
export function unclosed(json: string): string {
  return json.replace(/(?<![\s\]}])[\s\]}]+$/, "").replace(/"$/, "");
}

/** A tool call's arguments as JSON, which a cut-off leaves unclosed. */
export function argumentsOf(ending: Ending, said: Content): string {
  const whole = JSON.stringify(said.arguments);
  return ending === "tool_call" ? whole : unclosed(whole);
}
