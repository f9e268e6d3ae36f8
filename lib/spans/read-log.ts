import { asObject } from "@/lib/base/values";
import type { OtlpLog } from "@/lib/otlp/types";
import { addAnswerFacts } from "./answer-facts";
import { captureContent } from "./content";
import type { LogFacts } from "./facts";
import { eventPrompt, eventReply } from "./messages/events";
import { promptHash } from "./prompt-hash";
import { addConversationFacts } from "./trouble/trouble-facts";
import type { ContentPolicy, LogReading } from "./types";

/** Reads a GenAI event. Gives null for any other record, and for one that leaves nothing to store. */
export function readLog(log: OtlpLog, policy: ContentPolicy): LogReading | null {
  if (!log.eventName.startsWith("gen_ai.")) return null;
  const fields = { ...log.attributes, ...asObject(log.body) };
  const reply = eventReply(log.eventName, fields);
  const prompt = eventPrompt(log.eventName, fields);

  const facts: LogFacts = {};
  addAnswerFacts(facts, [reply]);
  addConversationFacts(facts, [reply], prompt);
  const hash = prompt && promptHash(prompt, policy.hashKey);
  if (hash) facts.promptHash = hash;
  const content = policy.captureContent ? captureContent(prompt?.turns() ?? [], reply?.turns ?? []) : undefined;
  if (content) return { facts, content };
  return Object.keys(facts).length ? { facts } : null;
}
