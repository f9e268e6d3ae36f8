import { API_LABELS, type Api, baseOf, type Language, LIBRARIES, LIBRARY_LABELS, type Library } from "../apis";
import type { Stack } from "../stack";
import { aiSdk } from "./ai-sdk";
import { ANTHROPIC, ANTHROPIC_BEDROCK, ANTHROPIC_VERTEX } from "./anthropic";
import { BEDROCK } from "./bedrock";
import { GEMINI } from "./gemini";
import { langChainPython } from "./langchain-python";
import { langChainTypescript } from "./langchain-typescript";
import { OPENAI_CHAT } from "./openai-chat";
import { OPENAI_RESPONSES } from "./openai-responses";
import type { Sdk, SdkPair } from "./sdk";

const PROVIDERS_OWN: Record<Api, SdkPair> = {
  openai: OPENAI_CHAT,
  openai_responses: OPENAI_RESPONSES,
  anthropic: ANTHROPIC,
  anthropic_vertex: ANTHROPIC_VERTEX,
  anthropic_bedrock: ANTHROPIC_BEDROCK,
  gemini: GEMINI,
  bedrock: BEDROCK,
};

export interface Client {
  sdk: Sdk;
  label: string;
  /** Not the reader's, where the client has only the other. */
  language: Language;
}

export function libraryOf({ framework }: Stack): Library | undefined {
  return LIBRARIES.find((library) => library === framework);
}

/** What makes the reader's calls. */
export function clientOf(stack: Stack): Client {
  const { api, language } = stack;
  const library = libraryOf(stack);
  if (!library) return { sdk: PROVIDERS_OWN[api][language], label: API_LABELS[api], language };
  const label = LIBRARY_LABELS[library];
  if (library === "ai_sdk") return { sdk: aiSdk(baseOf(api)), label, language: "typescript" };
  const langChain = language === "python" ? langChainPython : langChainTypescript;
  return { sdk: langChain(baseOf(api)), label, language };
}
