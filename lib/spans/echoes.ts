// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A span that only repeats a call of another trace is an echo, and is no call.
import { groupBy } from "@/lib/base/group-by";
import { type Classification, classifyCall } from "@/lib/outcome/classify";
import { type SpanFacts, sawWholeEnding } from "./facts";
import { libraryOf } from "./library";
import { anthropicSdk } from "./senders/anthropic-sdk";
import { mergedEnding } from "./trace/ending";
import { compareText } from "./trace/tree";
import type { StoredLog, StoredSpan } from "./types";

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  resourceId: number;
  likeness?: string;
  verdict?: Classification;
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

/** Equal for the calls that may be one though either has no id: answers with equal counts, or a model's failures. */
function likenessOf(call: SeenCall): string {
  const { model, usage } = call.span.facts;
  call.likeness ??= isAnswer(call) ? `${usage?.input} ${usage?.output} ${model}` : `none ${model}`;
  return call.likeness;
}

/** Anthropic counts one token as a stream opens. */
function isAnswer({ span: { facts } }: SeenCall): boolean {
  return !facts.error && Boolean(facts.usage?.input) && (facts.usage?.output ?? 0) > 1;
}

function failedAlike(echo: SeenCall, kept: SeenCall): boolean {
  for (const call of [echo, kept]) call.verdict ??= classifyCall(mergedEnding([call.span.facts]));
  const [a, b] = [echo.verdict, kept.verdict];
  if (!a?.cause || !b?.cause) return false;
  return (
    a.cause === b.cause || (a.outcome.http_status !== undefined && a.outcome.http_status === b.outcome.http_status)
  );
}

function answeredAlike({ span: a, resourceId }: SeenCall, kept: SeenCall): boolean {
  const b = kept.span;
  if (resourceId !== kept.resourceId || (a.facts.responseId && b.facts.responseId)) return false;
  return b.startUs <= a.startUs + SLACK_US && a.endUs <= b.endUs + SLACK_US;
}

/**
 * Times cannot tell which of a burst is which. So calls that are alike are paired one to one, and a wrong pair changes no
 * count. Failures have too little to go by, and are paired only for libraries that are `known` to echo.
 */
export function joinAlike(fresh: SeenCall[], calls: SeenCall[], known: Set<string>): EchoNote[] {
  const open = fresh.filter((call) => !call.isEcho && (known.size > 0 || isAnswer(call)));
  const wanted = new Set(open.map(likenessOf));
  const groups = groupBy(
    calls.filter((call) => !call.isEcho && wanted.has(likenessOf(call))),
    likenessOf,
  );
  for (const [likeness, alike] of groups) {
    if (new Set(alike.map(libraryAt)).size < 2) groups.delete(likeness);
    else alike.sort((a, b) => a.span.endUs - b.span.endUs);
  }
  const isAlone = (call: SeenCall, other: SeenCall): boolean =>
    !calls.some((own) => own.traceId === call.traceId && libraryAt(own) === libraryAt(other));
  const pair = (echo: SeenCall, kept: SeenCall): EchoNote[] => {
    if (!mayRepeat(echo, kept) || echo.echoedBy || kept.echoedBy?.includes(libraryAt(echo))) return [];
    const isAlike = isAnswer(echo)
      ? answeredAlike(echo, kept)
      : !kept.span.facts.responseId && known.has(pairOf(echo, kept)) && failedAlike(echo, kept);
    if (!isAlike || !isAlone(echo, kept) || !isAlone(kept, echo)) return [];
    known.add(pairOf(echo, kept));
    return join(echo, kept, isAnswer(echo) ? [echo] : []);
  };
  return open.flatMap((call) =>
    (groups.get(likenessOf(call)) ?? []).flatMap((other) => pair(call, other).concat(pair(other, call))),
  );
}
