// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A span that only repeats a call of another trace is an echo, and is no call. Times cannot tell which call
// of a burst is which, so calls that are alike are paired one to one: a wrong pair then changes no total.
import { groupBy } from "@/lib/base/group-by";
import { type Classification, classifyCall } from "@/lib/outcome/classify";
import { type SpanFacts, sawWholeEnding } from "./facts";
import { libraryOf } from "./library";
import { anthropicSdk } from "./senders/anthropic-sdk";
import { isProxy } from "./senders/litellm";
import { mergedEnding } from "./trace/ending";
import { differ, encloses, MAX_CANDIDATES, plainModel, SAME_MOMENT_US } from "./trace/twins";
import type { StoredLog, StoredSpan } from "./types";

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  resourceId: number;
  library: string;
  /** Anthropic's client may also find a span open that the other library keeps out of, as LangSmith does. A proxy starts
   * a trace of its own unless it is sent a `traceparent`. */
  mayBeEcho: boolean;
  counts?: string;
  verdict?: Classification;
  /** Those that were made for it, or for its echoes. */
  notes?: EchoNote[];
  isEcho?: true;
  /** The libraries whose echoes it counts for. */
  echoedBy?: string[];
}

/** The pairs of places, each a library in its process as far as the resource tells, that were seen to record one call. */
export type KnownPairs = Set<string>;

export function seenCall(traceId: string, span: StoredSpan, resourceId: number): SeenCall {
  const mayBeEcho = span.parentSpanId === null || span.facts.sender === anthropicSdk.key || isProxy(span.facts);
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

function haveOneCaller(a: SeenCall, b: SeenCall): boolean {
  if (isProxy(a.span.facts)) return true;
  return serviceOf(a) === serviceOf(b) && !differ(a.span.facts.own?.user, b.span.facts.own?.user);
}

/** The span that knows most about the call's place counts: its run, else its user or session, else its framework. */
function claimOf(call: SeenCall): number {
  const { facts, startUs, endUs } = call.span;
  if (!call.mayBeEcho) return 5;
  if (startUs === endUs || isProxy(facts)) return 0;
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

/** The calls that come from one place have twins or do not. Anthropic's client under a parent is another place. */
function placeOf(call: SeenCall): string {
  return `${call.resourceId} ${call.library} ${call.span.facts.provider} ${call.mayBeEcho && !isRoot(call)}`;
}

const pairOf = (...calls: SeenCall[]): string => String(calls.map(placeOf).sort());

/** Anthropic counts one token as a stream opens. */
function isAnswer({ span: { facts } }: SeenCall): boolean {
  return !facts.error && Boolean(facts.usage?.input) && (facts.usage?.output ?? 0) > 1;
}

/** Some servers repeat their ids. OpenLLMetry counts a stream's opening token twice. */
function sameResponse(echo: SeenCall, kept: SeenCall): boolean {
  const [a, b] = [echo.span, kept.span];
  const mayRename = echo.resourceId === kept.resourceId || isProxy(a.facts);
  if (!mayRename && differ(plainModel(a.facts), plainModel(b.facts))) return false;
  const [one, other] = [a.facts.usage?.output, b.facts.usage?.output];
  return !one || !other || Math.abs(one - other) <= 1 || Boolean(a.facts.usage?.reasoning ?? b.facts.usage?.reasoning);
}

function answeredAlike(echo: SeenCall, kept: SeenCall): boolean {
  if (!watchesClient(echo) || echo.resourceId !== kept.resourceId || kept.span.facts.responseId) return false;
  return encloses(kept.span, echo.span);
}

function verdictOf(call: SeenCall): Classification {
  call.verdict ??= classifyCall(mergedEnding([call.span.facts]));
  return call.verdict;
}

/** One library may see the abort or the cut, and the other only that its span ended. */
function cannotTell(call: SeenCall): boolean {
  const { cause, outcome } = verdictOf(call);
  return (cause ?? outcome.finish_normalized) === "unknown" && !outcome.http_status;
}

/** Whether two bad endings may be one, given how many of the two cannot tell what happened. */
function failedAlike(echo: SeenCall, kept: SeenCall, unsure: number): boolean {
  const [a, b] = [verdictOf(echo), verdictOf(kept)];
  const sure = [echo, kept].filter((call) => !cannotTell(call));
  if (sure.length + unsure !== 2 || sure.some((call) => !verdictOf(call).cause)) return false;
  if (kept.span.facts.responseId && (echo.span.facts.responseId || watchesClient(echo))) return false;
  const status = a.outcome.http_status ?? b.outcome.http_status;
  // No library misses a status.
  if (unsure > 0) return status === undefined;
  return a.cause === b.cause || (status !== undefined && a.outcome.http_status === b.outcome.http_status);
}

interface Pass {
  /** Equal for the calls that may be one. */
  keyOf(call: SeenCall): string | undefined;
  fits(echo: SeenCall, kept: SeenCall, known: KnownPairs): boolean;
}

const BY_ID: Pass = { keyOf: ({ span }) => span.facts.responseId, fits: sameResponse };

const BY_COUNTS: Pass = {
  keyOf(call: SeenCall): string | undefined {
    const { model, usage } = call.span.facts;
    if (isAnswer(call)) call.counts ??= `${usage?.input} ${usage?.output} ${model}`;
    return call.counts;
  },
  fits: answeredAlike,
};

/** A failure has too little to go by, unless its two places are known to record the same calls. The surest come first. */
const BY_FAILURE = [0, 1, 2].map(
  (unsure): Pass => ({
    keyOf: (call) => (isAnswer(call) ? undefined : (call.span.facts.model ?? "none")),
    fits: (echo, kept, known) => failedAlike(echo, kept, unsure) && known.has(pairOf(echo, kept)),
  }),
);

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
      areApart(echo, other) && areApart(other, echo) && haveOneCaller(echo, other);
    const kept = candidates.find((other) => isTwin(other) && pass.fits(echo, other, known));
    if (!kept) return [];
    known.add(pairOf(echo, kept));
    // Which failure is which is not known, so one that has an account of its own keeps it.
    if (BY_FAILURE.includes(pass) && !cannotTell(kept)) return join(echo, kept, []);
    return join(echo, kept, (isRoot(echo) && byTrace.get(echo.traceId)) || [echo]);
  });
}

function runPass(pass: Pass, fresh: SeenCall[], calls: SeenCall[], known: KnownPairs): EchoNote[] {
  const open = new Set(fresh.filter(({ isEcho }) => !isEcho));
  const keys = new Set([...open].flatMap((call) => pass.keyOf(call) ?? []));
  const wanted = keys.size === 0 ? [] : calls.filter((call) => keys.has(pass.keyOf(call) ?? ""));
  return [...groupBy(wanted, pass.keyOf).values()].flatMap((alike) =>
    alike.some(({ library }) => library !== alike[0].library) ? joinGroup(alike, open, pass, known) : [],
  );
}

/** The notes for the echoes that the fresh calls are or have. `calls` holds them too, and none twice. */
export function findEchoes(fresh: SeenCall[], calls: SeenCall[], known: KnownPairs): EchoNote[] {
  const knownBefore = known.size;
  const notes = [BY_ID, BY_COUNTS].flatMap((pass) => runPass(pass, fresh, calls, known));
  if (known.size === 0) return notes;
  // The failures that came before a pair's first answer can now be joined too.
  const open = known.size > knownBefore ? calls : fresh;
  return notes.concat(BY_FAILURE.flatMap((pass) => runPass(pass, open, calls, known)));
}
