// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A trace that only repeats a call is an echo, and its account goes to the trace that counts the call.
import { groupBy } from "@/lib/base/group-by";
import { HOUR_MS } from "@/lib/base/time";
import { bestOf } from "@/lib/stats/lists";
import type { SpanFacts } from "./facts";
import { libraryOf } from "./library";
import { anthropicSdk } from "./senders/anthropic-sdk";
import type { Request } from "./trace/requests";
import { buildTree, type SpanNode } from "./trace/tree";
import { joinTwins } from "./trace/twins";
import type { StoredLog, StoredSpan } from "./types";

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  isEcho?: true;
}

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

/** A stream's answer may be recorded this long after its request. */
const NEAR_US = 1e6;

const isRoot = ({ span }: SeenCall): boolean => span.parentSpanId === null;
const isClientsOwn = ({ span }: SeenCall): boolean => span.facts.sender === anthropicSdk.key;

/** Anthropic's client may also find a span open that the other library keeps out of, as LangSmith does. */
export function mayBeEcho(call: SeenCall): boolean {
  return isRoot(call) || isClientsOwn(call);
}

/** Two tracer providers in one process may word the default name differently. */
function serviceOf({ span }: SeenCall): string {
  const service = span.facts.resource?.service ?? "";
  return service.startsWith("unknown_service") ? "" : service;
}

/** Without what belongs to its own trace, or to a person. */
function accountOf({ own, resource, agentName, route, promptHash, ...account }: SpanFacts): SpanFacts {
  return account;
}

/** Each trace's own twins are joined first, so that none of them is taken for the twin of another's. */
function requestsOf(nodes: SpanNode[], callOf: (node: SpanNode) => SeenCall): Request[] {
  return [...groupBy(nodes, (node) => callOf(node).traceId).values()].flatMap((members) => {
    const root = members.find((node) => isRoot(callOf(node)));
    if (root) return [{ members, carrier: root }];
    return joinTwins(members.map((node) => ({ members: [node], carrier: node })));
  });
}

/** A call with a place in a run counts first, and the client's own last: it has no user. Of equals, the outer one does. */
function claimOf(calls: SeenCall[]): number {
  const longestUs = Math.max(...calls.map(({ span }) => span.endUs - span.startUs));
  if (calls.some(({ isEcho }) => isEcho)) return Number.NEGATIVE_INFINITY;
  // Logfire's record of a stream has no length.
  const place = calls.every(isClientsOwn) || longestUs === 0 ? 0 : calls.some(isRoot) ? 1 : 2;
  return place * HOUR_MS * 1000 + longestUs;
}

function notesFor(twins: SeenCall[]): EchoNote[] {
  const byTrace = [...groupBy(twins, ({ traceId }) => traceId).values()];
  const keeper = bestOf(byTrace, claimOf);
  const kept = keeper?.at(-1);
  if (!kept) return [];
  const countedIn = { traceId: kept.traceId, spanId: kept.span.spanId };
  return byTrace.flatMap((calls): EchoNote[] => {
    const echo = calls.find(isRoot) ?? (calls.every(isClientsOwn) ? calls[0] : undefined);
    if (!echo || calls === keeper) return [];
    echo.isEcho = true;
    return [
      { traceId: echo.traceId, spanId: echo.span.spanId, timeUs: echo.span.endUs, facts: { countedIn } },
      ...calls.map(({ span }) => ({
        ...countedIn,
        timeUs: span.endUs,
        facts: { twin: accountOf(span.facts), repeats: span.facts.repeats },
      })),
    ];
  });
}

function echoesInService(calls: SeenCall[], isFresh: (call: SeenCall) => boolean): EchoNote[] {
  if (!calls.some(mayBeEcho) || new Set(calls.map(({ span }) => libraryOf(span.facts))).size < 2) return [];
  const bySpan = new Map(calls.map((call) => [call.span, call]));
  const callOf = ({ span }: SpanNode): SeenCall => bySpan.get(span) as SeenCall;
  return joinTwins(requestsOf(buildTree([...bySpan.keys()]).nodes, callOf))
    .map(({ members }) => members.map(callOf))
    .filter((twins) => twins.length > 1 && twins.some(isFresh))
    .flatMap(notesFor);
}

/** The notes for the echoes that these fresh calls are, or have. No call may be given twice. */
export function findEchoes(fresh: SeenCall[], earlier: SeenCall[]): EchoNote[] {
  const fromUs = Math.min(...fresh.map(({ span }) => span.startUs)) - NEAR_US;
  const toUs = Math.max(...fresh.map(({ span }) => span.endUs)) + NEAR_US;
  const near = earlier.filter(({ span }) => span.endUs >= fromUs && span.startUs <= toUs);
  const isFresh = new Set(fresh);
  return [...groupBy([...near, ...fresh], serviceOf).values()].flatMap((calls) =>
    echoesInService(calls, (call) => isFresh.has(call)),
  );
}
