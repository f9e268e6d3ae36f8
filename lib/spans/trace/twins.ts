import { groupBy } from "@/lib/base/group-by";
import { worstFinish } from "@/lib/outcome/finish-words";
import { type SpanFacts, sawWholeEnding } from "../facts";
import { libraryOf } from "../library";
import { langfuse } from "../senders/langfuse";
import { BORROWED, liteLlm } from "../senders/litellm";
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
    model: facts.model?.slice(facts.model.lastIndexOf("/") + 1).replace(MODEL_VERSION, ""),
    libraries: new Set(own.map((member) => libraryOf(member.facts))),
  };
}

const near = (a: number, b: number): boolean => Math.abs(a - b) <= SAME_MOMENT_US;
const differ = <Value>(a: Value | undefined, b: Value | undefined): boolean => Boolean(a && b) && a !== b;

type Timed = Pick<Sighting, "startUs" | "endUs">;

export function encloses(outer: Timed, inner: Timed): boolean {
  return outer.startUs <= inner.startUs + SAME_MOMENT_US && inner.endUs <= outer.endUs + SAME_MOMENT_US;
}

function couldBeOne(a: Sighting, b: Sighting): boolean {
  const either = (sender: string): boolean => a.facts.sender === sender || b.facts.sender === sender;
  // LiteLLM gives responses ids of its own, and Langfuse names the model as the response does, which may be another name.
  if (differ(a.facts.responseId, b.facts.responseId) && !either(liteLlm.key)) return false;
  const inStep = near(a.startUs, b.startUs) && near(a.endUs, b.endUs);
  if (differ(a.model, b.model) && !(inStep && either(langfuse.key))) return false;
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

/** A sender that watches the wire sees every call of its process, so a span of the same model around one of them is no
 * further call. Its end can be much later, and its counts estimated where the provider sent none. */
function seenOnTheWire(outer: Sighting, inner: Sighting): boolean {
  if (!inner.facts.exchange || sawWholeEnding(outer.facts) || outer.startUs > inner.startUs) return false;
  if (inner.facts.exchange.finished && countsDiffer(outer, inner)) return false;
  return inner.model !== undefined && outer.model === inner.model && couldBeOne(outer, inner);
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
  [() => "all", endedTogether],
  [() => "all", seenOnTheWire],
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
