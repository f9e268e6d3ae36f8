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

/** An echo with the calls inside it, and the calls of the trace that counts. */
interface Match {
  echo: SeenCall;
  accounts: SeenCall[];
  kept: SeenCall[];
}

function matchesOf(twins: SeenCall[]): Match[] {
  const byTrace = [...groupBy(twins, ({ traceId }) => traceId).values()];
  const kept = bestOf(byTrace, claimOf);
  return byTrace.flatMap((accounts) => {
    const echo = accounts.find(isRoot) ?? (accounts.every(isClientsOwn) ? accounts[0] : undefined);
    return echo && kept && accounts !== kept ? { echo, accounts, kept } : [];
  });
}

function matchesInService(calls: SeenCall[]): Match[] {
  if (!calls.some(mayBeEcho) || new Set(calls.map(({ span }) => libraryOf(span.facts))).size < 2) return [];
  const bySpan = new Map(calls.map((call) => [call.span, call]));
  const callOf = ({ span }: SpanNode): SeenCall => bySpan.get(span) as SeenCall;
  const requests = joinTwins(requestsOf(buildTree([...bySpan.keys()]).nodes, callOf));
  return requests.flatMap(({ members }) => (members.length > 1 ? matchesOf(members.map(callOf)) : []));
}

function sharesId({ accounts, kept }: Match): boolean {
  const ids = accounts.flatMap(({ span }) => span.facts.responseId ?? []);
  return kept.some(({ span }) => ids.includes(span.facts.responseId ?? ""));
}

function pairsOf({ echo, kept }: Match): string[] {
  return kept.map(({ span }) => `${serviceOf(echo)} ${[echo.span.facts, span.facts].map(libraryOf).sort()}`);
}

function notesFor({ echo, accounts, kept }: Match): EchoNote[] {
  const last = kept.at(-1) as SeenCall;
  const countedIn = { traceId: last.traceId, spanId: last.span.spanId };
  echo.isEcho = true;
  return [
    { traceId: echo.traceId, spanId: echo.span.spanId, timeUs: echo.span.endUs, facts: { countedIn } },
    ...accounts.map(({ span }) => ({
      ...countedIn,
      timeUs: span.endUs,
      facts: { twin: accountOf(span.facts), repeats: span.facts.repeats },
    })),
  ];
}

/**
 * The notes for the echoes among these calls, none of which may be given twice. A failure has no response id, and times
 * alone would join unrelated calls, so it takes an id to add a service's two libraries to those that are `known` to echo.
 */
export function findEchoes(
  calls: SeenCall[],
  known: Set<string>,
  isFresh = (_: SeenCall): boolean => true,
): EchoNote[] {
  const matches = [...groupBy(calls, serviceOf).values()].flatMap(matchesInService);
  for (const pair of matches.filter(sharesId).flatMap(pairsOf)) known.add(pair);
  // A batch is sent again if its notes could not be stored.
  const isDue = ({ echo, kept }: Match): boolean => !echo.isEcho || [echo, ...kept].some(isFresh);
  return matches.filter((match) => isDue(match) && pairsOf(match).some((pair) => known.has(pair))).flatMap(notesFor);
}
