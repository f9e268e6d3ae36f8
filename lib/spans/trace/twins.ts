import { groupBy } from "@/lib/base/group-by";
import { worstFinish } from "@/lib/outcome/finish-words";
import { type SpanFacts, sawWholeEnding } from "../facts";
import { libraryOf } from "../library";
import { anthropicSdk } from "../senders/anthropic-sdk";
import { langfuse } from "../senders/langfuse";
import { BORROWED, isProxy, liteLlm } from "../senders/litellm";
import type { Request } from "./requests";
import type { SpanNode } from "./tree";

// A library that does not make its span current leaves the next library's span beside it, and not inside it. Such twins
// are told by their response id, else by their counts, else by their times. One library never sees a request twice, so
// its own parallel calls and retries stay apart.

/** Two wrappers around one call end in one turn of the event loop, give or take a pause. */
export const SAME_MOMENT_US = 50_000;
/** How soon a generator is first read. */
const REQUEST_FOLLOWS_US = 1e6;
/** Bounds the work for each request where a great many run at once. */
export const MAX_CANDIDATES = 128;
const MODEL_VERSION = /[-@](?:\d{4}-\d\d-\d\d|\d{8}|\d{3,4}|latest)$/;

interface Sighting {
  request: Request;
  facts: SpanFacts;
  startUs: number;
  endUs: number;
  model?: string;
  libraries: Set<string>;
  /** Its span was ended before the request began. */
  endedEarly: boolean;
  absorbed?: true;
}

/** LlamaIndex ends a stream's span when it hands out the generator, and fills in later what came of it. */
function endedEarly({ facts, span }: SpanNode): boolean {
  return Boolean(facts.library?.startsWith("llama")) && /\.a?stream_/.test(span.name);
}

export function plainModel({ model }: SpanFacts): string | undefined {
  return model?.slice(model.lastIndexOf("/") + 1).replace(MODEL_VERSION, "");
}

function sightingOf(request: Request): Sighting {
  const { facts, span } = request.carrier;
  // LiteLLM also writes a span of its own beside the one that it borrows.
  const own = request.members.filter((member) => member === request.carrier || member.facts.variant !== BORROWED);
  const isEarly = endedEarly(request.carrier);
  const firstChunkUs = span.startUs + (facts.firstChunkMs ?? 0) * 1000;
  return {
    request,
    endedEarly: isEarly,
    facts,
    startUs: span.startUs - (facts.elapsedMs ?? 0) * 1000,
    endUs: isEarly ? Math.max(span.endUs + REQUEST_FOLLOWS_US, firstChunkUs) : span.endUs,
    // Its caller may know the model by an alias.
    model: isProxy(facts) ? undefined : plainModel(facts),
    libraries: new Set(own.map((member) => libraryOf(member.facts))),
  };
}

const near = (a: number, b: number): boolean => Math.abs(a - b) <= SAME_MOMENT_US;
export const differ = <Value>(a: Value | undefined, b: Value | undefined): boolean => Boolean(a && b) && a !== b;

type Timed = Pick<Sighting, "startUs" | "endUs">;

export function encloses(outer: Timed, inner: Timed): boolean {
  return outer.startUs <= inner.startUs + SAME_MOMENT_US && inner.endUs <= outer.endUs + SAME_MOMENT_US;
}

const eitherIs = (sender: string, a: Sighting, b: Sighting): boolean =>
  a.facts.sender === sender || b.facts.sender === sender;

/** LiteLLM gives responses ids of its own. */
function idsDiffer(a: Sighting, b: Sighting): boolean {
  return differ(a.facts.responseId, b.facts.responseId) && !eitherIs(liteLlm.key, a, b);
}

function couldBeOne(a: Sighting, b: Sighting): boolean {
  if (idsDiffer(a, b)) return false;
  // Langfuse names the model as the response does, which may be another name.
  const inStep = near(a.startUs, b.startUs) && near(a.endUs, b.endUs);
  if (differ(a.model, b.model) && !(inStep && eitherIs(langfuse.key, a, b))) return false;
  return encloses(a, b) || encloses(b, a);
}

function countsDiffer(a: Sighting, b: Sighting): boolean {
  const [first = {}, second = {}] = [a.facts.usage, b.facts.usage];
  // Libraries disagree on whether cached tokens are input.
  const cached = first.cacheRead ?? first.cacheWrite ?? second.cacheRead ?? second.cacheWrite;
  return differ(first.output, second.output) || (!cached && differ(first.input, second.input));
}

function endedTogether(a: Sighting, b: Sighting): boolean {
  if (!near(a.endUs, b.endUs) || countsDiffer(a, b)) return false;
  return (near(a.startUs, b.startUs) || Boolean(a.model && b.model)) && couldBeOne(a, b);
}

/** The inner span's library sees every request that the outer one's can make. */
function watchesBelow({ facts: outer, endedEarly }: Sighting, { facts: inner }: Sighting): boolean {
  if (inner.exchange) return true;
  if (endedEarly || (differ(outer.resource?.service, inner.resource?.service) && !isProxy(inner))) return false;
  // Only the wire's account is sure enough to overrule the other's.
  if ((outer.finish && (inner.error || inner.stated?.error_kind)) || (outer.error && inner.finish)) return false;
  if (inner.sender === anthropicSdk.key || isProxy(inner)) return true;
  return outer.library !== undefined && inner.library === undefined;
}

/** A span in which a watched request of its model began is no further call. Their ends tell nothing: a busy event loop
 * delays a framework's, and a stream that was left ends when it is collected. */
function beganInside(outer: Sighting, inner: Sighting): boolean {
  if (outer.startUs > inner.startUs || sawWholeEnding(outer.facts) || !watchesBelow(outer, inner)) return false;
  if (outer.facts.finish && !encloses(outer, inner)) return false;
  // A framework estimates the counts of a stream that broke off.
  const brokeOff = inner.facts.exchange && !inner.facts.exchange.finished;
  if (!brokeOff && countsDiffer(outer, inner)) return false;
  const hasItsModel = isProxy(inner.facts) || (inner.model !== undefined && outer.model === inner.model);
  return hasItsModel && !idsDiffer(outer, inner);
}

/** The request that a span which ended early stands for. Its true end is not known, but the moment of its first chunk is. */
function followed(a: Sighting, b: Sighting): boolean {
  const [early, real] = a.endedEarly ? [a, b] : [b, a];
  if (!early.endedEarly || real.startUs < early.startUs || differ(a.model, b.model) || countsDiffer(a, b)) return false;
  const [first, second] = [a, b].map(({ facts, startUs }) => facts.firstChunkMs && startUs + facts.firstChunkMs * 1000);
  if (first && second && !near(first, second)) return false;
  const [one, other] = [a, b].map(({ facts }) => worstFinish(facts.finish, facts.provider)?.meaning);
  return !differ(one, other) && !a.facts.error === !b.facts.error;
}

/** The surest evidence first, so that a weaker one cannot take another's twin. */
const PASSES: [keyOf: (facts: SpanFacts) => string | undefined, fits: (a: Sighting, b: Sighting) => boolean][] = [
  [({ responseId }) => responseId, () => true],
  [() => "all", followed],
  [({ usage }) => (usage?.input && usage.output ? `${usage.input} ${usage.output}` : undefined), couldBeOne],
  [({ error }) => error?.status?.toString(), couldBeOne],
  [() => "all", endedTogether],
  [() => "all", (a, b) => beganInside(a, b) || beganInside(b, a)],
];

function areApart(a: Sighting, b: Sighting): boolean {
  if (a.facts.kind !== b.facts.kind || a.startUs >= b.endUs || b.startUs >= a.endUs) return true;
  for (const library of a.libraries) if (b.libraries.has(library)) return true;
  return false;
}

/** The framework's span has its place among the agent's steps, so it carries the call unless the other states its ending.
 * A span of no length carries it last. */
function absorb(kept: Sighting, other: Sighting): void {
  const rank = ({ facts, endedEarly }: Sighting): number =>
    facts.library && !endedEarly ? 1 : facts.elapsedMs || endedEarly ? -1 : 0;
  const lead = rank(kept) - rank(other);
  const keptIsOuter = (lead || other.startUs - kept.startUs) >= 0;
  const [inner, outer] = keptIsOuter ? [other.request, kept.request] : [kept.request, other.request];
  const states = ({ carrier }: Request): boolean => sawWholeEnding(carrier.facts);
  const carrier = states(inner) && !states(outer) ? inner.carrier : outer.carrier;
  kept.request = { members: [...inner.members, ...outer.members], carrier };
  for (const library of other.libraries) kept.libraries.add(library);
  other.absorbed = true;
}

/** Goes back from the last to end, so that a span around several tries meets the last of them first. */
function joinWithin(sightings: Sighting[], fits: (a: Sighting, b: Sighting) => boolean): void {
  let open: Sighting[] = [];
  for (const next of sightings) {
    open = open.filter(({ startUs }) => startUs < next.endUs);
    const distance = ({ startUs, endUs }: Sighting): number => Math.abs(startUs - next.startUs) + endUs - next.endUs;
    let twin: Sighting | undefined;
    for (const other of open) {
      if (!areApart(other, next) && (!twin || distance(other) < distance(twin)) && fits(other, next)) twin = other;
    }
    if (twin) absorb(twin, next);
    else if (open.push(next) > MAX_CANDIDATES) open.shift();
  }
}

/** The requests, with those that several libraries recorded side by side made one. */
export function joinTwins(requests: Request[]): Request[] {
  const [first] = requests;
  const library = first && libraryOf(first.carrier.facts);
  if (requests.every(({ carrier }) => libraryOf(carrier.facts) === library)) return requests;

  let sightings = requests
    .map(sightingOf)
    .sort((a, b) => b.endUs - a.endUs || a.request.carrier.index - b.request.carrier.index);
  for (const [keyOf, fits] of PASSES) {
    for (const [key, alike] of groupBy(sightings, ({ facts }) => keyOf(facts))) if (key) joinWithin(alike, fits);
    sightings = sightings.filter(({ absorbed }) => !absorbed);
  }
  return sightings.map(({ request }) => request);
}
