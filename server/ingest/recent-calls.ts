import { LRUCache } from "lru-cache";
import type { IncomingSpan } from "@/db/ingest/span-rows";
import { type EchoNote, findEchoes, mayBeEcho, type SeenCall } from "@/lib/spans/echoes";

/** Enough for two exporters that each send every few seconds. */
const MOST_OF_A_PROJECT = 2048;
/** While no call may be an echo, only the first that comes needs any. */
const MOST_WITHOUT_NEED = 64;
const MOST_IN_ALL = 8192;

const keyOf = ({ traceId, span }: SeenCall): string => traceId + span.spanId;

/** The calls that this copy stored last, among which an echo's twin is looked for. */
export class RecentCalls {
  private readonly byProject = new LRUCache<number, { calls: SeenCall[]; known: Set<string> }>({
    maxSize: MOST_IN_ALL,
    sizeCalculation: ({ calls, known }) => calls.length + known.size,
  });

  /** Takes spans once they are stored, so that no echo gives way to a call that is not. */
  add(projectId: number, spans: IncomingSpan[]): EchoNote[] {
    const sent: SeenCall[] = [];
    for (const { span, row } of spans) if (span.facts.kind === "call") sent.push({ traceId: row.traceId, span });
    if (sent.length === 0) return [];
    const { calls: earlier = [], known = new Set<string>() } = this.byProject.get(projectId) ?? {};
    if (!sent.some(mayBeEcho) && !earlier.some(mayBeEcho)) {
      this.byProject.set(projectId, { calls: earlier.concat(sent).slice(-MOST_WITHOUT_NEED), known });
      return [];
    }
    const fresh = new Map(sent.map((call) => [keyOf(call), call]));
    const others = earlier.filter((call) => {
      const again = fresh.get(keyOf(call));
      if (again) again.isEcho = call.isEcho;
      return !again;
    });
    this.byProject.set(projectId, { calls: [...others, ...fresh.values()].slice(-MOST_OF_A_PROJECT), known });
    return findEchoes([...fresh.values()], others, known);
  }
}
