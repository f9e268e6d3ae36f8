import { anthropic } from "./anthropic";
import { gemini } from "./gemini";
import { geminiInteractions } from "./gemini-interactions";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

export const WIRES = { openAiChat, openAiResponses, anthropic, gemini, geminiInteractions };
export type WireApi = keyof typeof WIRES;
