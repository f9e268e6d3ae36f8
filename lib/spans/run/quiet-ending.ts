import { SIGNALS } from "@/lib/outcome/signals";
import { gaveFinalResult, ranAfter } from "../trace/call";
import type { Attempt, Verdict } from "./attempts";
import { type Step, wasCancelled } from "./steps";

/** These record no cancellation on an agent. They throw at their limits, so nothing else ends one on a cancelled tool. */
const CANCEL_QUIETLY = new Set<unknown>(["openai_agents", "pydantic_ai"]);

/** In a Strands swarm, an agent that hands over still has a last call of its own. */
function droppedHandOver({ steps }: Attempt): Step | undefined {
  const last = steps.findLast(
    ({ derived: { role, tools }, node, isAside }) =>
      !isAside && (role === "agent" || (role === "tool" && tools.includes("handoff_to_agent") && !node.span.errored)),
  );
  return last?.derived.role === "tool" ? last : undefined;
}

/** How a run ended that shows no trouble. `unfollowed` are its steps that no call came after. */
export function quietEnding(attempt: Attempt, lastWord: Step | undefined, unfollowed: Step[]): Verdict {
  const unknown = (step: Step, why: string): Verdict => ({ ending: "unknown", why, step });
  const { head } = attempt;
  const handOver = head.derived.framework === "strands" && droppedHandOver(attempt);
  if (handOver) {
    const why = "The last agent handed over and no agent followed, as when a swarm reaches one of its limits.";
    return { ending: "ended_on_tool", why, step: handOver };
  }
  const { signal } = head.node.facts;
  if (signal && SIGNALS[signal].means === "unknown") return unknown(head, SIGNALS[signal].why);
  if (!lastWord) {
    if (signal === "returned" || signal === "result")
      return { ending: "answered", why: SIGNALS[signal].why, step: head };
    return unknown(head, "The agent has no recorded calls, and its span does not say how it ended.");
  }
  const { outcome, marks, framework } = lastWord.derived;
  if (marks.includes("likely_truncated")) {
    return unknown(lastWord, "The last answer reached the output limit, though no truncation was reported.");
  }
  if (outcome.incomplete) return unknown(lastWord, "The last call's turn was left unfinished.");
  const ownSteps = unfollowed.filter(({ isAside }) => !isAside);
  // With content off, ADK's finish is a normal stop also when the model asked for a tool.
  const askedForTool =
    outcome.finish_normalized === "tool_calls" ||
    (framework === "google_adk" &&
      ownSteps.some(({ derived, node }) => derived.role === "tool" && ranAfter(node, lastWord.node.span)));
  if (outcome.finish_normalized === "stop" && !askedForTool) {
    return { ending: "answered", why: "The last call stopped normally.", step: lastWord };
  }
  const gaveResult = ownSteps.some(({ node }) => node.facts.signal === "result") || gaveFinalResult(lastWord.derived);
  // A framework also hands over the text of a stream that broke off, which has neither a finish nor counts.
  const mayBeBroken = outcome.finish_normalized === "unknown" && !lastWord.derived.usage?.output;
  if (gaveResult && !mayBeBroken) return { ending: "answered", why: SIGNALS.result.why, step: lastWord };
  if (!askedForTool) return unknown(lastWord, "The last call does not say how it ended.");
  const stopped =
    CANCEL_QUIETLY.has(framework) && ownSteps.find((step) => step.derived.role === "tool" && wasCancelled(step));
  if (stopped) return { ending: "cancelled", why: "The run was cancelled while a tool was running.", step: stopped };
  const held = ownSteps.find(({ node }) => node.facts.signal === "no_result");
  if (held) return { ending: "waiting", why: SIGNALS.no_result.why, step: held };
  const why =
    "The last call asked for a tool and no call followed, as with a silent step limit, a wait for approval or a tool that ends the run.";
  return { ending: "ended_on_tool", why, step: lastWord };
}
