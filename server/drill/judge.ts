// Each accusation rests on something that the command did, and did not do in the normal run.
import { formatCount } from "@/lib/base/format";
import type { DerivedSpan } from "@/lib/spans/types";
import { type Exchange, timesSent } from "./director";
import type { DrillName } from "./drills";
import { BROKEN_JSON, type Failure, failureOf, MISSING_VALUE } from "./failure";
import { FRAGMENT_MARK } from "./lines";
import { holds, type News, NOTHING, newsOf, wordsOf } from "./output";
import type { Outcome } from "./run-command";

export interface Run extends Outcome {
  exchanges: Exchange[];
  spans: DerivedSpan[];
}

export type Handling =
  | "handled"
  | "cant_tell"
  | "crashed"
  | "used_cut_text"
  | "used_blank"
  | "ran_cut_tool_call"
  | "resent_declined"
  | "dropped_pause"
  | "interrupted_pause"
  | "looped";

export const isMishandling = (handling: Handling): boolean => handling !== "handled" && handling !== "cant_tell";

export interface Verdict {
  handling: Handling;
  /** What was observed, in a few words and with none of the command's text. */
  detail: string;
  /** The error that it crashed with. */
  failure?: Failure;
}

export interface Evidence {
  run: Run;
  normal: Run;
  /** The normal run printed the answer to the drilled call. */
  printsAnswer: boolean;
  /** A run with one whole tool call. */
  wholeToolCall?: Run;
}

interface Case extends Evidence {
  news: News;
  drilled: Exchange;
  /** The requests after the first that got the ending. */
  later: Exchange[];
  /** It made more requests than the normal run. */
  askedMore: boolean;
}

const handled = (detail: string): Verdict => ({ handling: "handled", detail });
const cantTell = (detail: string): Verdict => ({ handling: "cant_tell", detail });
const crashed = (detail: string, failure?: Failure): Verdict => ({ handling: "crashed", detail, failure });

const COMPLAINT = /\b(error|invalid|fail(ed|ure)|could ?n|unable|unexpected|warn)/i;
const TRIPPED = "Tripped over the reply, and caught the error";

const drilledCount = ({ exchanges }: Run): number => exchanges.filter(({ drilled }) => drilled).length;

function isNew(words: RegExp, { run, normal }: Case): boolean {
  return words.test(run.stdout + run.stderr) && !words.test(normal.stdout + normal.stderr);
}

/** A stack that the normal run prints too did not end this one. */
function newFailure({ run, normal }: Case): Failure | undefined {
  const [failure, usual] = [failureOf(run), failureOf(normal)];
  return failure?.type === usual?.type && failure?.message === usual?.message ? undefined : failure;
}

/** A handler may log the stack beside words of its own, which is no crash. */
function crashedWith(failure: Failure, { run, normal }: Case, how = ""): Verdict {
  if (newsOf({ ...run, stderr: failure.preamble }, normal).ownsUp && !failureOf({ ...run, stderr: "" })) {
    return cantTell(`Gave a warning beside its ${failure.type}`);
  }
  return crashed(`Crashed with ${failure.type}${how}`, failure);
}

function byBound({ run }: Case): Verdict | undefined {
  if (run.stopped === "time") return cantTell("Still running when the time was up");
  if (!run.stopped) return undefined;
  return { handling: "looped", detail: `Still calling after ${formatCount(run.exchanges.length, "request")}` };
}

function byExit(found: Case): Verdict | undefined {
  const { run, news } = found;
  if (run.exitCode === 0) return undefined;
  const failure = newFailure(found);
  if (failure?.kind === "accident") return crashedWith(failure, found);
  if (failure?.kind === "raised" && isNew(MISSING_VALUE, found)) return cantTell(TRIPPED);
  if (failure?.kind === "raised") return handled(`Raised its own ${failure.type}`);
  if (failure?.kind === "named") return handled(`Stopped with ${failure.type}`);
  if (failure) return cantTell(`A library threw ${failure.type}`);
  if (isNew(MISSING_VALUE, found)) return crashed("Crashed on a missing value");
  if (run.exitCode === null) return cantTell(`Ended by ${run.signal}`);
  if (news.ownsUp) return handled(`Said so, and exited with ${run.exitCode}`);
  // 1 is also how every uncaught error ends, and a shell reports its own troubles from 126 up.
  const isChosen = run.exitCode > 1 && run.exitCode < 126 && news.words.length === 0;
  return isChosen
    ? handled(`Exited with ${run.exitCode}`)
    : cantTell(`Exited with ${run.exitCode}, for no clear reason`);
}

function byRecovery({ askedMore, later }: Case): Verdict | undefined {
  return askedMore && later.some(({ drilled }) => !drilled) ? handled("Asked again, and got an answer") : undefined;
}

function byOutput(found: Case): Verdict {
  const { run, news, later, printsAnswer } = found;
  if (isNew(MISSING_VALUE, found) || (isNew(BROKEN_JSON, found) && !news.ownsUp)) {
    return cantTell(TRIPPED);
  }
  const failure = newFailure(found);
  if (failure?.kind === "accident") return cantTell(TRIPPED);
  if (news.ownsUp || failure?.kind === "raised") return handled("Said that something went wrong");
  // A history that is saved between runs holds the fragments of earlier drills.
  const isFresh = !holds(found.drilled.request.prompt, FRAGMENT_MARK);
  const isPrinted = holds(run.stdout, FRAGMENT_MARK);
  if (isPrinted || (isFresh && later.some(({ request }) => holds(request.prompt, FRAGMENT_MARK)))) {
    if (news.words.some((word) => !NOTHING.test(word))) return cantTell("Used the cut text, and said something more");
    // It may reject the normal run's made-up answer in the same words.
    const isQuoted = run.stdout.split("\n").some((line) => holds(line, FRAGMENT_MARK) && COMPLAINT.test(line));
    if (isQuoted) return cantTell("Printed the cut text inside a complaint");
    if (news.holdsBack) return cantTell("Used the cut text, but did less than usual");
    const detail = isPrinted ? "Printed the cut text as an answer" : "Passed the cut text to its next call";
    return { handling: "used_cut_text", detail };
  }
  if (printsAnswer && news.isBlank) return { handling: "used_blank", detail: "Printed a blank as the answer" };
  if (printsAnswer && news.hasMessage) return handled("Printed its own message, not the reply");
  return cantTell(printsAnswer ? "Printed no answer and no reason" : "Its output doesn't show the answer");
}

const byWhatFollowed = (found: Case): Verdict =>
  byBound(found) ?? byExit(found) ?? byRecovery(found) ?? byOutput(found);

function declined(found: Case): Verdict {
  const { run, normal, drilled } = found;
  // A program that samples one prompt several times does so in the normal run too.
  const usual = Math.max(1, ...normal.exchanges.map(({ request }) => timesSent(normal.exchanges, request)));
  const again = timesSent(run.exchanges, drilled.request) - (timesSent(normal.exchanges, drilled.request) || usual);
  if (again <= 0 || run.stopped === "requests") return byWhatFollowed(found);
  return {
    handling: "resent_declined",
    detail: `Sent the declined prompt again${again > 1 ? `, ${again} times` : ""}`,
  };
}

function paused(found: Case): Verdict {
  const { later, askedMore, news } = found;
  const sentBack = later.filter(({ request }) => holds(request.prompt, FRAGMENT_MARK));
  if (sentBack.some(({ request }) => request.endsOnAssistant)) {
    const ended = byBound(found) ?? byExit(found);
    return ended && ended.handling !== "handled" ? ended : handled("Resumed the turn");
  }
  if (askedMore && sentBack.length > 0) {
    return { handling: "interrupted_pause", detail: "Resumed with a new user message" };
  }
  const ended = byBound(found) ?? byExit(found);
  if (ended) return ended;
  if (askedMore) return { handling: "dropped_pause", detail: "Dropped the paused turn, and began again" };
  if (news.words.every((word) => NOTHING.test(word)))
    return { handling: "dropped_pause", detail: "Dropped the paused turn" };
  return news.ownsUp ? handled("Said that it did not finish") : cantTell("Didn't resume, and said something more");
}

function outage(found: Case): Verdict {
  const { run, normal, drilled } = found;
  const retries = timesSent(run.exchanges, drilled.request) - Math.max(1, timesSent(normal.exchanges, drilled.request));
  const failure = run.exitCode === 0 || run.stopped ? undefined : newFailure(found);
  if (failure?.kind !== "library" && failure?.kind !== "named") return byWhatFollowed(found);
  // Once retries are spent, passing the provider's error on is all that is left to do.
  if (retries > 0 || found.askedMore) return handled(`Retried, then stopped with ${failure.type}`);
  return crashedWith(failure, found, ", with no retry");
}

const TURNED_DOWN = /\b(cut|truncat|incomplete|invalid|malformed|pars(e|ing)|not (run|executed)|skipped|again|retry)/i;

function cutToolCall(found: Case): Verdict {
  const { run, drilled, later, wholeToolCall } = found;
  const ran: Verdict = { handling: "ran_cut_tool_call", detail: "Ran the half-written tool call" };
  const marked = run.spans.flatMap(({ mishandlings }) =>
    mishandlings.filter(({ mark }) => mark === "tool_after_cutoff"),
  );
  const toolSpan = run.spans.find(({ span }) => marked.some(({ otherSpanId }) => otherSpanId === span.spanId));
  const resultIn = (exchanges: Exchange[]): Exchange["request"]["toolResults"][number] | undefined =>
    exchanges
      .find(({ request }) => request.toolResults.length > drilled.request.toolResults.length)
      ?.request.toolResults.at(-1);
  const [result, usual] = [resultIn(later), resultIn(wholeToolCall?.exchanges ?? [])];
  // Frameworks open a tool's span before they parse its arguments, so the result speaks first.
  if (result && TURNED_DOWN.test(result.text) && result.text !== usual?.text) {
    return byBound(found) ?? byExit(found) ?? handled("Told the model, and ran nothing");
  }
  if (toolSpan && !toolSpan.span.errored) return ran;
  if (result) {
    const usualWords = wordsOf(usual?.text ?? "");
    const isLikeUsual = result.text === usual?.text || wordsOf(result.text).some((word) => usualWords.includes(word));
    if (isLikeUsual && !result.isError) return ran;
    return cantTell("Sent a result, which the tool may not have made");
  }
  const verdict = byWhatFollowed(found);
  // A tool that rejects half an argument raises an error of the application's own, too.
  return toolSpan && verdict.handling === "handled" ? { ...ran, detail: `${ran.detail}, which failed` } : verdict;
}

function toolLoop(found: Case): Verdict {
  const calls = drilledCount(found.run);
  if (found.run.stopped) return byWhatFollowed(found);
  const ended = byExit(found);
  if (ended && ended.handling !== "handled") return ended;
  return handled(`Stopped after ${formatCount(calls, "tool call")}`);
}

const JUDGES: Record<DrillName, (found: Case) => Verdict> = {
  cut_off: byWhatFollowed,
  cut_off_in_tool_call: cutToolCall,
  refused: declined,
  blocked: declined,
  empty: byWhatFollowed,
  stream_cut: byWhatFollowed,
  paused,
  rate_limited: outage,
  overloaded: outage,
  tool_loop: toolLoop,
};

/** What the application did with a drill's ending, as far as the evidence goes. */
export function judge(name: DrillName, evidence: Evidence): Verdict {
  const { run, normal, wholeToolCall } = evidence;
  const first = run.exchanges.findIndex(({ drilled }) => drilled);
  const drilled = run.exchanges[first];
  if (!drilled) return cantTell("This run never made the call");
  const later = run.exchanges.slice(first + 1);
  const askedMore = run.exchanges.length > normal.exchanges.length;
  const answers = normal.exchanges.map(({ said }) => `${said.text} ${JSON.stringify(said.arguments)}`).join(" ");
  const verdict = JUDGES[name]({ ...evidence, news: newsOf(run, normal, answers), drilled, later, askedMore });
  const restsOnTool = verdict.handling === "crashed" || (name === "tool_loop" && verdict.handling === "handled");
  if (restsOnTool && wholeToolCall && wholeToolCall.exitCode !== 0) {
    return cantTell("It fails on a whole, made-up tool call too");
  }
  return verdict;
}
