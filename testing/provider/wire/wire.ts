/** In every prompt, answer, tool argument and error message, and so never to be found in an export. */
export const SECRET = "SECRET-4b1d";
export const TEXT = `The order ${SECRET} has shipped.`;
export const ARGUMENTS = { order: SECRET };
const HALF_ARGUMENTS = `{"order": "${SECRET}`;
export const LIMIT = 64;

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

/** One API's side of the conversation. */
export interface Wire {
  path: RegExp;
  /** The provider's finish word for each ending that it has. */
  words: Partial<Record<Ending, string>>;
  rejections: Partial<Record<Rejection, [status: number, body: object]>>;
  reply(ending: Ending, id: string): object;
  /** A stream's events, split where its finish begins. */
  events(ending: Ending, id: string): { body: object[]; finish: (object | string)[] };
  errorEvent: object;
  /** The field that also names the server-sent event. */
  eventName?: string;
}

export function outputTokens(ending: Ending): number {
  if (ending === "empty") return 0;
  return ending.startsWith("cut_off") || ending === "reasoning_used_budget" ? LIMIT : 12;
}

export const hasText = (ending: Ending) => ["stop", "cut_off", "pause"].includes(ending);
export const hasToolCall = (ending: Ending) => ending.endsWith("tool_call");
export const argumentsOf = (ending: Ending) => (ending === "tool_call" ? JSON.stringify(ARGUMENTS) : HALF_ARGUMENTS);
