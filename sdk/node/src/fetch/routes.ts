import { asObject, type Json } from "../../../../lib/base/values";
import { anthropic } from "../formats/anthropic";
import type { Format } from "../formats/format";
import { gemini } from "../formats/gemini";
import { geminiInteractions } from "../formats/gemini-interactions";
import { ollamaChat, ollamaGenerate } from "../formats/ollama";
import { openAiChat, openAiCompletions } from "../formats/openai-chat";
import { openAiResponses } from "../formats/openai-responses";

/** A path at which a POST asks a model for a completion. */
export interface Route {
  path: RegExp;
  format: Format;
  /** Unless the host names another. */
  provider: string;
  /** Other services have such a path too, so the request must name a model. */
  common?: true;
}

const VERTEX = "gcp.vertex_ai";

const ROUTES: Route[] = [
  { path: /\/openai\/deployments\/[^/]+\/chat\/completions$/, format: openAiChat, provider: "azure.ai.openai" },
  { path: /\/chat\/completions$/, format: openAiChat, provider: "openai" },
  { path: /\/completions$/, format: openAiCompletions, provider: "openai", common: true },
  { path: /\/responses$/, format: openAiResponses, provider: "openai", common: true },
  { path: /\/v1\/messages$/, format: anthropic, provider: "anthropic", common: true },
  { path: /\/anthropic\/models\/(?!count-tokens)[^/]+:(?:raw|streamRaw)Predict$/, format: anthropic, provider: VERTEX },
  {
    path: /\/(?:mistralai|ai21)\/models\/(?![^/]*ocr)[^/]+:(?:raw|streamRaw)Predict$/,
    format: openAiChat,
    provider: VERTEX,
  },
  { path: /:(?:generate|streamGenerate)Content$/, format: gemini, provider: "gcp.gemini" },
  { path: /\/interactions$/, format: geminiInteractions, provider: "gcp.gemini", common: true },
  { path: /\/api\/chat$/, format: ollamaChat, provider: "ollama" },
  { path: /\/api\/generate$/, format: ollamaGenerate, provider: "ollama" },
];

const MODEL_IN_PATH = /\/(?:models|tunedModels|endpoints|deployments)\/([^/:]+)[:/][^:]*$/;

export function pathOf(url: string): string {
  return (url.split(/[?#]/, 1)[0] ?? "").replace(/\/$/, "").replaceAll(/%3A/gi, ":");
}

export function routeAt(path: string): Route | undefined {
  return ROUTES.find((route) => route.path.test(path));
}

/** The request as the client's own method takes it, which is what the formats read. Undefined if it asks no model. */
export function requestTo({ format, common, provider }: Route, path: string, sent: Json): Json | undefined {
  const model = sent.model ?? MODEL_IN_PATH.exec(path)?.[1];
  if (format === gemini) {
    const config = { ...sent, ...asObject(sent.generationConfig) };
    return { ...sent, model, config, stream: path.endsWith(":streamGenerateContent") };
  }
  if (provider === "ollama") return { ...sent, stream: sent.stream !== false };
  // A stored prompt or agent brings its own model.
  const isStored =
    format === geminiInteractions
      ? sent.agent && sent.input
      : asObject(sent.prompt).id || (sent.agent_id && sent.messages);
  return common && typeof model !== "string" && !isStored ? undefined : { ...sent, model };
}
