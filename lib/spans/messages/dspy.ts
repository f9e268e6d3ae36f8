// DSPy's response reaches a span as Python prints it. Each field has a line, and the answer's own line breaks are escaped.
import { asText, compact } from "@/lib/base/values";
import type { Usage } from "@/lib/outcome/evidence";
import type { Reply } from "./reply";

const OPENING = '"Response(\\n';
const REFUSED = `${OPENING}    message=Message(role='assistant', parts=(RefusalPart(`;
/** In the JSON string, where a line break of the answer has two backslashes. */
const ENDING = /[^\\]\\n {4}finish_reason='(\w{1,40})',\\n {4}usage=Usage\(([\w=, ]{0,600})\)/;

export function readDspyResponse(from: string, value: unknown): { reply: Reply; usage?: Usage } | undefined {
  const text = asText(value);
  const [, finish, counts = ""] = (text?.startsWith(OPENING) && ENDING.exec(text)) || [];
  if (!finish) return undefined;
  const stated = new Map(counts.split(", ").map((pair) => pair.split("=") as [string, string]));
  const count = (name: string): number | undefined => {
    const tokens = Number(stated.get(`${name}_tokens`));
    return Number.isInteger(tokens) ? tokens : undefined;
  };
  return {
    reply: { from, finish: [text?.startsWith(REFUSED) ? "refusal" : finish] },
    usage: compact({
      input: count("input"),
      output: count("output"),
      cacheRead: count("cache_read"),
      cacheWrite: count("cache_write"),
      reasoning: count("reasoning"),
    }),
  };
}
