import { LRUCache } from "lru-cache";
import type { IncomingSpan } from "@/db/ingest/span-rows";
import { findEchoes } from "@/lib/spans/echoes/find-echoes";
import { type EchoNote, type KnownPairs, type SeenCall, seenCall } from "@/lib/spans/echoes/seen-call";

/** Enough for two exporters that each send every few seconds. */
const MOST_OF_A_PROJECT = 2048;
const MOST_IN_ALL = 8192;
/** Each process that starts may add one. */
const MOST_KNOWN = 1024;

interface Recent {
  calls: SeenCall[];
  known: KnownPairs;
}

/** A span that is sent again has its old notes stored again, since that may be what failed. */
function sortOut(sent: SeenCall[], earlier: SeenCall[]): { fresh: SeenCall[]; again: EchoNote[] } {
  const fresh = new Map(sent.map((call) => [call.traceId + call.span.spanId, call]));
  const spanIds = new Set(sent.map(({ span }) => span.spanId));
  const copies = earlier.filter(({ traceId, span }) => spanIds.has(span.spanId) && fresh.delete(traceId + span.spanId));
  return { fresh: [...fresh.values()], again: copies.flatMap(({ notes = [] }) => notes) };
}

const mayBeEcho = (call: SeenCall): boolean => call.mayBeEcho;

/** The calls that this copy stored last, among which an echo's twin is looked for. */
export class RecentCalls {
  private readonly byProject = new LRUCache<number, Recent>({
    maxSize: MOST_IN_ALL,
    sizeCalculation: ({ calls, known }) => calls.length + known.size,
  });

  /** Takes spans once they are stored, so that no echo gives way to a call that is not. */
  add(projectId: number, spans: IncomingSpan[]): EchoNote[] {
    const sent: SeenCall[] = [];
    for (const { span, row } of spans)
      if (span.facts.kind === "call") sent.push(seenCall(row.traceId, span, row.resourceId));
    if (sent.length === 0) return [];
    const { calls: earlier = [], known = new Set<string>() } = this.byProject.get(projectId) ?? {};
    const mayPair = sent.some(mayBeEcho) || earlier.some(mayBeEcho);
    const { fresh, again } = mayPair ? sortOut(sent, earlier) : { fresh: sent, again: [] };
    const calls = earlier.concat(fresh);
    const notes = mayPair ? findEchoes(fresh, calls, known) : [];
    if (known.size > MOST_KNOWN) known.clear();
    this.byProject.set(projectId, { calls: calls.slice(-MOST_OF_A_PROJECT), known });
    return [...new Set([...again, ...notes])];
  }
}
