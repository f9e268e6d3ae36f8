import { LRUCache } from "lru-cache";
import type { IncomingSpan } from "@/db/ingest/span-rows";
import { type EchoNote, findEchoes, mayBeEcho, type SeenCall } from "@/lib/spans/echoes";

/** Enough for two exporters that each send every few seconds. */
const MOST_OF_A_PROJECT = 2048;
/** While no call may be an echo, only the first that comes needs any. */
const MOST_WITHOUT_NEED = 64;
const MOST_IN_ALL = 8192;
const MOMENT_US = 100_000;

const keyOf = ({ traceId, span }: SeenCall): string => traceId + span.spanId;

const momentOf = ({ span }: SeenCall): number => Math.floor(span.endUs / MOMENT_US);

/** Twins share an id or end together, which spares looking at the rest. */
function nearTo(fresh: SeenCall[], earlier: SeenCall[]): SeenCall[] {
  const ids = new Set<unknown>(fresh.flatMap(({ span }) => span.facts.responseId ?? []));
  const moments = new Set(fresh.map(momentOf).flatMap((moment) => [moment - 1, moment, moment + 1]));
  return earlier.filter((call) => moments.has(momentOf(call)) || ids.has(call.span.facts.responseId));
}

function sharesIdAcrossTraces(calls: SeenCall[]): boolean {
  const traceOfId = new Map(calls.map(({ span, traceId }) => [span.facts.responseId, traceId]));
  return calls.some(({ span: { facts }, traceId }) => facts.responseId && traceOfId.get(facts.responseId) !== traceId);
}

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
    const [near, copies] = [nearTo(sent, earlier), new Set<SeenCall>()];
    for (const call of near) {
      const again = fresh.get(keyOf(call));
      if (!again) continue;
      again.isEcho = call.isEcho;
      copies.add(call);
    }
    const withFresh = (calls: SeenCall[]): SeenCall[] =>
      calls.filter((call) => !copies.has(call)).concat([...fresh.values()]);
    const [candidates, calls] = [withFresh(near), withFresh(earlier)];
    const isFresh = (call: SeenCall): boolean => fresh.get(keyOf(call)) === call;
    const knownBefore = known.size;
    const notes = knownBefore > 0 || sharesIdAcrossTraces(candidates) ? findEchoes(candidates, known, isFresh) : [];
    this.byProject.set(projectId, { calls: calls.slice(-MOST_OF_A_PROJECT), known });
    // The failures that came before the first id can now be joined too.
    return known.size > knownBefore ? notes.concat(findEchoes(calls, known, () => false)) : notes;
  }
}
