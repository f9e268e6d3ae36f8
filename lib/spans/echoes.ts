// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A span that only repeats a call of another trace is an echo, and is no call.
import { groupBy } from "@/lib/base/group-by";
import { type SpanFacts, sawWholeEnding } from "./facts";
import { libraryOf } from "./library";
import { anthropicSdk } from "./senders/anthropic-sdk";
import { compareText } from "./trace/tree";
import type { StoredLog, StoredSpan } from "./types";

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  resourceId: number;
  /** Those that were made for it, or for its echoes. */
  notes?: EchoNote[];
  isEcho?: true;
  /** The libraries whose echoes it counts for. */
  echoedBy?: string[];
}

/** A stream may be recorded just after it ended. An answer from a cache has its id too, and comes later. */
const SLACK_US = 50_000;

const libraryAt = ({ span }: SeenCall): string => libraryOf(span.facts);
const isRoot = ({ span }: SeenCall): boolean => span.parentSpanId === null;
const isClientsOwn = ({ span }: SeenCall): boolean => span.facts.sender === anthropicSdk.key;

/** Anthropic's client may also find a span open that the other library keeps out of, as LangSmith does. */
export function mayBeEcho(call: SeenCall): boolean {
  return isRoot(call) || isClientsOwn(call);
}

export function isUnjoinedFailure({ span: { facts }, isEcho }: SeenCall): boolean {
  return !isEcho && (facts.error !== undefined || !(facts.finish ?? facts.stated?.finish_raw));
}

/** Two tracer providers in one process may word the default name differently. */
function serviceOf({ span }: SeenCall): string {
  const service = span.facts.resource?.service ?? "";
  return service.startsWith("unknown_service") ? "" : service;
}

/** The span that knows most about the call's place counts: its run, else its user or session, else its framework. */
function claimOf(call: SeenCall): number {
  const { facts, startUs, endUs } = call.span;
  if (!mayBeEcho(call)) return 4;
  if (startUs === endUs) return 0;
  if (facts.own?.user ?? facts.own?.session) return 3;
  return isClientsOwn(call) || sawWholeEnding(facts) ? 1 : 2 + Number(facts.library !== undefined) / 2;
}

const byClaim = (a: SeenCall, b: SeenCall): number =>
  claimOf(b) - claimOf(a) || compareText(libraryAt(a), libraryAt(b));

function mayRepeat(echo: SeenCall, kept: SeenCall): boolean {
  const [a, b] = [echo.span, kept.span];
  if (a.startUs > b.endUs + SLACK_US || b.startUs > a.endUs + SLACK_US) return false;
  if (echo.isEcho || kept.isEcho || echo.traceId === kept.traceId || !mayBeEcho(echo)) return false;
  return libraryAt(echo) !== libraryAt(kept) && serviceOf(echo) === serviceOf(kept) && byClaim(kept, echo) < 0;
}

/** The two libraries, each in its own process as far as the resource tells. */
function pairOf(echo: SeenCall, kept: SeenCall): string {
  return [echo, kept]
    .map((call) => `${call.resourceId} ${libraryAt(call)}`)
    .sort()
    .join();
}

/** Without what belongs to its own trace, or to a person. */
function accountOf({ own, resource, agentName, route, promptHash, ...account }: SpanFacts): SpanFacts {
  return account;
}

function join(echo: SeenCall, kept: SeenCall, accounts: SeenCall[] = []): EchoNote[] {
  const { spanId, endUs: timeUs } = echo.span;
  const countedIn = { traceId: kept.traceId, spanId: kept.span.spanId };
  const notes: EchoNote[] = [{ traceId: echo.traceId, spanId, timeUs, facts: { countedIn } }];
  for (const { facts } of accounts.map(({ span }) => span))
    notes.push({ ...countedIn, timeUs, facts: { twin: accountOf(facts), repeats: facts.repeats } });
  for (const call of [echo, kept]) call.notes = [...(call.notes ?? []), ...notes];
  kept.echoedBy = [...(kept.echoedBy ?? []), libraryAt(echo)];
  echo.isEcho = true;
  return notes;
}

/** The notes for the echoes that share a response id with their call. Their libraries are added to those `known` to echo. */
export function joinById(calls: SeenCall[], known: Set<string>): EchoNote[] {
  const notes: EchoNote[] = [];
  for (const [id, twins] of groupBy(calls, ({ span }) => span.facts.responseId)) {
    if (!id || twins.length < 2) continue;
    // The spans of one trace are one request, which its root stands for.
    const traces = [...groupBy(twins, ({ traceId }) => traceId).values()].filter(
      (own) => !own.some(({ isEcho }) => isEcho),
    );
    const heads = traces.flatMap((own) => own.find(isRoot) ?? own.toSorted(byClaim).slice(0, 1));
    const [kept, ...others] = heads.sort(byClaim);
    for (const echo of others) {
      if (!kept || !mayRepeat(echo, kept)) continue;
      known.add(pairOf(echo, kept));
      notes.push(
        ...join(
          echo,
          kept,
          twins.filter(({ traceId }) => traceId === echo.traceId),
        ),
      );
    }
  }
  return notes;
}

/**
 * A failure has no id, and times cannot tell which of a burst is which. So equal failures of libraries that are `known` to
 * echo are paired one to one, and neither's account is passed on: a wrong pair then changes no count.
 */
export function joinFailures(fresh: SeenCall[], calls: SeenCall[], known: Set<string>): EchoNote[] {
  const kindOf = ({ span: { facts } }: SeenCall): string => `${facts.model} ${facts.error?.status}`;
  const byKind = groupBy(
    calls.filter(isUnjoinedFailure).sort((a, b) => a.span.endUs - b.span.endUs),
    kindOf,
  );
  const byTrace = groupBy(calls, ({ traceId }) => traceId);
  const isAlone = (call: SeenCall, other: SeenCall): boolean =>
    !byTrace.get(call.traceId)?.some((own) => libraryAt(own) === libraryAt(other));
  const fits = (echo: SeenCall, kept: SeenCall): boolean => {
    if (!kept.span.facts.error || kept.span.facts.responseId || !mayRepeat(echo, kept)) return false;
    if (echo.echoedBy || kept.echoedBy?.includes(libraryAt(echo))) return false;
    return known.has(pairOf(echo, kept)) && isAlone(echo, kept) && isAlone(kept, echo);
  };
  return fresh.filter(isUnjoinedFailure).flatMap((call) => {
    const alike = byKind.get(kindOf(call)) ?? [];
    const kept = alike.find((other) => fits(call, other));
    return kept ? join(call, kept) : alike.flatMap((other) => (fits(other, call) ? join(other, call) : []));
  });
}
