import { groupBy } from "@/lib/base/group-by";
import type { SpanFacts } from "../facts";
import type { SpanContent, StoredLog } from "../types";
import { compareText, type SpanNode } from "./tree";

/** In order of time, with a record that was sent twice counted once. */
function distinct(logs: StoredLog[]): StoredLog[] {
  const byText = new Map(logs.map((log) => [JSON.stringify([log.timeUs, log.facts, log.content]), log]));
  return [...byText]
    .sort(([a, first], [b, second]) => first.timeUs - second.timeUs || compareText(a, b))
    .map(([, log]) => log);
}

function joinFacts(own: SpanFacts, logs: StoredLog[]): SpanFacts {
  const facts = { ...own };
  const told = logs.map((log) => log.facts);
  const finished = told.filter((log) => log.finish);
  if (!own.finish && finished.length) {
    facts.finish = finished.flatMap((log) => log.finish ?? []);
    facts.finishFrom = finished[0]?.finishFrom;
  }
  for (const { output, outputFrom } of told) {
    if (!output) continue;
    facts.output = { ...facts.output, ...output };
    facts.outputFrom ??= outputFrom;
  }
  facts.tools ??= told.find((log) => log.tools)?.tools;
  facts.repeats ??= told.find((log) => log.repeats)?.repeats;
  facts.toolRejected ??= told.find((log) => log.toolRejected)?.toolRejected;
  facts.promptLoops ??= told.find((log) => log.promptLoops)?.promptLoops;
  // Sorted, because the records of one prompt often share a timestamp.
  facts.promptHash ??=
    told
      .flatMap((log) => log.promptHash ?? [])
      .sort()
      .join("") || undefined;
  return facts;
}

/** Fills each side of the conversation from the first source that has it. */
export function fillContent(sources: (SpanContent | undefined)[]): SpanContent | undefined {
  const present = sources.filter((source) => source !== undefined);
  if (present.length < 2) return present[0];
  const content: SpanContent = {
    input: present.find((source) => source.input.length)?.input ?? [],
    output: present.find((source) => source.output.length)?.output ?? [],
  };
  const errorMessage = present.find((source) => source.errorMessage)?.errorMessage;
  if (errorMessage) content.errorMessage = errorMessage;
  if (present.some((source) => source.capped)) content.capped = true;
  return content;
}

function contentOfLogs(logs: StoredLog[]): SpanContent | undefined {
  const contents = logs.flatMap((log) => log.content ?? []);
  if (!contents.length) return undefined;
  const content: SpanContent = {
    input: contents.flatMap(({ input }) => input),
    output: contents.flatMap(({ output }) => output),
  };
  if (contents.some(({ capped }) => capped)) content.capped = true;
  return content;
}

/** Some senders put the finish or the conversation only in log records. */
export function joinLogs(nodes: SpanNode[], logs: readonly StoredLog[]): void {
  const bySpan = groupBy(logs, ({ spanId }) => spanId);
  for (const node of nodes) {
    const sent = bySpan.get(node.span.spanId);
    if (!sent) continue;
    const own = distinct(sent);
    if (node.facts.kind === "call") node.facts = joinFacts(node.facts, own);
    node.countedIn = own.find(({ facts }) => facts.countedIn)?.facts.countedIn;
    node.twins = own.flatMap(({ facts }) => facts.twin ?? []);
    node.content = fillContent([node.content, contentOfLogs(own)]);
  }
}
