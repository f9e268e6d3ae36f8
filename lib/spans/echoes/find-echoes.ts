// Where no span is open around a call, each library that watches it may start a trace of its own. Anthropic's client does
// so by default. A span that only repeats a call of another trace is an echo, and is no call. Times cannot tell which call
// of a burst is which, so calls that are alike are paired one to one: a wrong pair then changes no total.
import { groupBy } from "@/lib/base/group-by";
import type { SpanFacts } from "../facts";
import { isProxy } from "../senders/litellm";
import { differ, MAX_CANDIDATES, SAME_MOMENT_US } from "../trace/twins";
import { BY_COUNTS, BY_FAILURE, BY_ID, cannotTell, type Pass } from "./passes";
import { type EchoNote, isRoot, type KnownPairs, pairOf, type SeenCall, watchesClient } from "./seen-call";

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
