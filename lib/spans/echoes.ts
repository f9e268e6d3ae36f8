// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A span that only repeats a call of another trace is an echo, and is no call. Times cannot tell which call
// of a burst is which, so calls that are alike are paired one to one: a wrong pair then changes no count.
import { groupBy } from "@/lib/base/group-by";
import { type Classification, classifyCall } from "@/lib/outcome/classify";
import { type SpanFacts, sawWholeEnding } from "./facts";
import { libraryOf } from "./library";
import { anthropicSdk } from "./senders/anthropic-sdk";
import { mergedEnding } from "./trace/ending";
import { encloses, MAX_CANDIDATES, SAME_MOMENT_US } from "./trace/twins";
import type { StoredLog, StoredSpan } from "./types";

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  resourceId: number;
  library: string;
  /** Anthropic's client may also find a span open that the other library keeps out of, as LangSmith does. */
  mayBeEcho: boolean;
  likeness?: string;
  verdict?: Classification;
  /** Those that were made for it, or for its echoes. */
  notes?: EchoNote[];
  isEcho?: true;
  /** The libraries whose echoes it counts for. */
  echoedBy?: string[];
}

/** The pairs of libraries, each in its process as far as the resource tells, that were seen to record one call. */
export type KnownPairs = Set<string>;

export function seenCall(traceId: string, span: StoredSpan, resourceId: number): SeenCall {
  const mayBeEcho = span.parentSpanId === null || span.facts.sender === anthropicSdk.key;
  return { traceId, span, resourceId, library: libraryOf(span.facts), mayBeEcho };
}

const isRoot = ({ span }: SeenCall): boolean => span.parentSpanId === null;

/** It sees every call that its client makes, so another library's call of that model is among them. */
function watchesClient({ span: { facts } }: SeenCall): boolean {
  return facts.sender === anthropicSdk.key || sawWholeEnding(facts);
}

/** Two tracer providers in one process may word the default name differently. */
function serviceOf({ span }: SeenCall): string {
  const service = span.facts.resource?.service ?? "";
  return service.startsWith("unknown_service") ? "" : service;
}

/** The span that knows most about the call's place counts: its run, else its user or session, else its framework. */
function claimOf(call: SeenCall): number {
  const { facts, startUs, endUs } = call.span;
  if (!call.mayBeEcho) return 5;
  if (startUs === endUs) return 0;
  if (facts.own?.user ?? facts.own?.session) return 4;
  return watchesClient(call) ? 1 : facts.library ? 3 : 2;
}

function mayCountFor({ library }: SeenCall, kept: SeenCall): boolean {
  return !kept.isEcho && !kept.echoedBy?.includes(library) && kept.library !== library;
}

function mayRepeat(echo: SeenCall, kept: SeenCall): boolean {
  const [a, b] = [echo.span, kept.span];
  // A stream may be recorded just after it ended. An answer from a cache has its id too, and comes later.
  if (a.startUs > b.endUs + SAME_MOMENT_US || b.startUs > a.endUs + SAME_MOMENT_US) return false;
  if (!mayCountFor(echo, kept)) return false;
  return (claimOf(kept) - claimOf(echo) || Number(kept.library < echo.library)) > 0;
}

function pairOf(...calls: SeenCall[]): string {
  return String(calls.map(({ resourceId, library }) => `${resourceId} ${library}`).sort());
}

/** Anthropic counts one token as a stream opens. */
function isAnswer({ span: { facts } }: SeenCall): boolean {
  return !facts.error && Boolean(facts.usage?.input) && (facts.usage?.output ?? 0) > 1;
}

/** Some servers repeat their ids. OpenLLMetry counts a stream's opening token twice. */
function sameResponse({ span: a }: SeenCall, { span: b }: SeenCall): boolean {
  const [one, other] = [a.facts.usage?.output, b.facts.usage?.output];
  return !one || !other || Math.abs(one - other) <= 1 || Boolean(a.facts.usage?.reasoning ?? b.facts.usage?.reasoning);
}

function answeredAlike(echo: SeenCall, kept: SeenCall): boolean {
  if (!watchesClient(echo) || echo.resourceId !== kept.resourceId || kept.span.facts.responseId) return false;
  return encloses(kept.span, echo.span);
}

function failedAlike(echo: SeenCall, kept: SeenCall): boolean {
  for (const call of [echo, kept]) call.verdict ??= classifyCall(mergedEnding([call.span.facts]));
  const [a, b] = [echo.verdict, kept.verdict];
  if (!a?.cause || !b?.cause || kept.span.facts.responseId) return false;
  const status = a.outcome.http_status;
  return a.cause === b.cause || (status !== undefined && status === b.outcome.http_status);
}

interface Pass {
  /** Equal for the calls that may be one. */
  keyOf(call: SeenCall): string | undefined;
  fits(echo: SeenCall, kept: SeenCall, known: KnownPairs): boolean;
}

const BY_ID: Pass = { keyOf: ({ span }) => span.facts.responseId, fits: sameResponse };

/** A failure has too little to go by, unless its two libraries are known to record the same calls. */
const ALIKE: Pass = {
  keyOf(call: SeenCall): string {
    const { model, usage } = call.span.facts;
    call.likeness ??= isAnswer(call) ? `${usage?.input} ${usage?.output} ${model}` : `none ${model}`;
    return call.likeness;
  },
  fits: (echo, kept, known) =>
    isAnswer(echo) ? answeredAlike(echo, kept) : failedAlike(echo, kept) && known.has(pairOf(echo, kept)),
};

/** Without what belongs to its own trace, or to a person. */
function accountOf({ own, resource, agentName, route, promptHash, ...account }: SpanFacts): SpanFacts {
  return account;
}

function join(echo: SeenCall, kept: SeenCall, accounts: SeenCall[]): EchoNote[] {
  const { spanId, endUs: timeUs } = echo.span;
  const countedIn = { traceId: kept.traceId, spanId: kept.span.spanId };
  const notes: EchoNote[] = [{ traceId: echo.traceId, spanId, timeUs, facts: { countedIn } }];
  for (const { facts } of accounts.map(({ span }) => span))
    notes.push({ ...countedIn, timeUs, facts: { twin: accountOf(facts), repeats: facts.repeats } });
  for (const call of [echo, kept]) call.notes = [...(call.notes ?? []), ...notes];
  kept.echoedBy = [...(kept.echoedBy ?? []), echo.library];
  echo.isEcho = true;
  return notes;
}

function joinGroup(alike: SeenCall[], fresh: Set<SeenCall>, pass: Pass, known: KnownPairs): EchoNote[] {
  const byTrace = groupBy(alike, ({ traceId }) => traceId);
  const librariesIn = new Map([...byTrace].map(([id, own]) => [id, new Set(own.map(({ library }) => library))]));
  const areApart = (a: SeenCall, b: SeenCall): boolean => !librariesIn.get(a.traceId)?.has(b.library);
  // A root stands for the calls inside it.
  const heads = [...byTrace.values()].flatMap((own) => own.find(isRoot) ?? own).filter(({ isEcho }) => !isEcho);
  heads.sort((a, b) => claimOf(b) - claimOf(a) || a.span.endUs - b.span.endUs);
  const othersOf = new Map<string, SeenCall[]>();
  return heads.flatMap((echo) => {
    if (!echo.mayBeEcho) return [];
    const key = `${fresh.has(echo)} ${echo.library}`;
    const others =
      othersOf.get(key) ?? heads.filter((other) => mayCountFor(echo, other) && (fresh.has(echo) || fresh.has(other)));
    othersOf.set(key, others);
    const candidates: SeenCall[] = [];
    for (const other of others) if (mayRepeat(echo, other) && candidates.push(other) === MAX_CANDIDATES) break;
    const isTwin = (other: SeenCall): boolean =>
      areApart(echo, other) && areApart(other, echo) && serviceOf(other) === serviceOf(echo);
    const kept = candidates.find((other) => isTwin(other) && pass.fits(echo, other, known));
    if (!kept) return [];
    known.add(pairOf(echo, kept));
    // Which failure is which is not known, so each keeps its own account.
    const accounts = pass === BY_ID || isAnswer(echo) ? (isRoot(echo) && byTrace.get(echo.traceId)) || [echo] : [];
    return join(echo, kept, accounts);
  });
}

function runPass(pass: Pass, fresh: SeenCall[], calls: SeenCall[], known: KnownPairs): EchoNote[] {
  const open = new Set(fresh.filter(({ isEcho }) => !isEcho));
  const keys = new Set([...open].flatMap((call) => pass.keyOf(call) ?? []));
  const wanted = calls.filter((call) => keys.has(pass.keyOf(call) ?? ""));
  return [...groupBy(wanted, pass.keyOf).values()].flatMap((alike) =>
    alike.some(({ library }) => library !== alike[0].library) ? joinGroup(alike, open, pass, known) : [],
  );
}

/** The notes for the echoes that the fresh calls are or have. `calls` holds them too, and none twice. */
export function findEchoes(fresh: SeenCall[], calls: SeenCall[], known: KnownPairs): EchoNote[] {
  const knownBefore = known.size;
  const notes = [BY_ID, ALIKE].flatMap((pass) => runPass(pass, fresh, calls, known));
  // The failures that came before a pair's first answer can now be joined too.
  return known.size > knownBefore ? notes.concat(runPass(ALIKE, calls, calls, known)) : notes;
}
