import { formatCount } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import type { CauseKey } from "@/lib/outcome/names";
import { bestOf } from "@/lib/stats/lists";
import { weightOfAll } from "@/lib/stats/weights";
import { groupOf, has, partOf, percentAmong, shareAmong } from "./measures";
import type { CallGroup, CallRecord, Diagnosis, Fit } from "./types";

export type BlockKind = "prompt_blocked" | "answer_blocked" | "model_declined" | "one_user";
type Source = Exclude<BlockKind, "one_user">;

export const BLOCK_CAUSES: CauseKey[] = ["provider_refusal", "content_filter"];

const FEWEST_FOR_USER = 5;

const SOURCES: Record<
  Source,
  Pick<CallGroup, "label" | "outcome"> & Record<"title" | "fix" | "did" | "advice", string>
> = {
  prompt_blocked: {
    label: "Blocked on the prompt",
    outcome: "blocked",
    title: "The prompt was blocked",
    fix: "change-prompt",
    did: "stopped before the model wrote anything",
    advice: "The trigger is in what you send: the user's words, a retrieved document or your own instructions.",
  },
  answer_blocked: {
    label: "Blocked on the answer",
    outcome: "guardrail",
    title: "The answer was blocked",
    fix: "change-output",
    did: "stopped by the filter on the output",
    advice: "The trigger is in what the model began to write.",
  },
  model_declined: {
    label: "Refusal by the model",
    outcome: "refusal",
    title: "The model declined",
    fix: "change-prompt",
    did: "declined by the model itself, with no filter reported",
    advice: "The same request is likely to be declined again, so change it or send it to another model.",
  },
};

function sourceOf(call: CallRecord): Source | undefined {
  if (call.blockSource === "provider_prompt") return "prompt_blocked";
  if (call.blockSource === "provider_output") return "answer_blocked";
  return has(call, "refusal") ? "model_declined" : undefined;
}

/** Undefined where no call says what stopped it. */
export function fitBlocks(cause: CauseKey, calls: CallRecord[]): Fit<BlockKind> | undefined {
  const bySource = groupBy(calls, sourceOf);
  const from = (kind?: Source): CallRecord[] => bySource.get(kind) ?? [];
  const kinds = Object.keys(SOURCES) as Source[];
  const [first, ...rest] = kinds
    .filter((kind) => from(kind).length > 0)
    .sort((a, b) => weightOfAll(from(b)) - weightOfAll(from(a)))
    .map((kind): Diagnosis<BlockKind> => {
      const [{ title, fix, did, advice }, own] = [SOURCES[kind], from(kind)];
      // A filter that throws has a guide of its own, with no fix for the answer.
      const fitting = cause === "content_filter" && kind === "answer_blocked" ? "adjust-filter" : fix;
      const detail = `${partOf(own, calls, "call")} ${own.length === 1 ? "was" : "were"} ${did}. ${advice}`;
      return { kind, title, fix: fitting, detail };
    });
  if (!first) return undefined;

  const named = calls.filter(({ user }) => user !== null);
  const byUser = groupBy(named, ({ user }) => user);
  const [user, theirs = []] = bestOf(byUser, ([, own]) => weightOfAll(own)) ?? [];
  const share = shareAmong(theirs, calls);
  // One heavy call is no habit.
  if (calls.length >= FEWEST_FOR_USER && theirs.length > FEWEST_FOR_USER / 2 && share > 0.5) {
    rest.unshift({
      kind: "one_user",
      fix: cause === "content_filter" ? "handle-as-declined" : "check-stop-reason",
      title: "Most come from one user",
      detail: `${user} sent ${percentAmong(theirs, calls)} of them. Read what they send before you change anything: the provider may be right.`,
    });
  }
  const unknown = from();
  return {
    diagnoses: [first, ...rest],
    parts: [
      ...kinds.map((kind) => groupOf(SOURCES[kind].label, SOURCES[kind].outcome, from(kind))),
      ...(unknown.length > 0 ? [groupOf("Not said", "not_reported", unknown)] : []),
    ],
    facts: named.length > 1 ? [["Spread over", formatCount(byUser.size, "user")]] : [],
  };
}
