import { formatCount, formatPercent } from "@/lib/base/format";
import type { CauseKey } from "@/lib/outcome/names";
import { commonest, has, someOf } from "./measures";
import type { CallGroup, CallRecord, Diagnosis, Fit } from "./types";

export type BlockKind = "prompt_blocked" | "answer_blocked" | "model_declined" | "one_user";
type Source = Exclude<BlockKind, "one_user">;

export const BLOCK_CAUSES: CauseKey[] = ["provider_refusal", "content_filter"];

const FEWEST_FOR_USER = 5;

const SOURCES: Record<Source, Omit<CallGroup, "calls"> & { title: string; fix: string; did: string; advice: string }> =
  {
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
      advice: "The same request will be declined again, so change it or send it to another model.",
    },
  };

function sourceOf(call: CallRecord): Source | undefined {
  if (call.blockSource === "provider_prompt") return "prompt_blocked";
  if (call.blockSource === "provider_output") return "answer_blocked";
  return has(call, "refusal") ? "model_declined" : undefined;
}

/** Undefined where no call says what stopped it. */
export function fitBlocks(cause: CauseKey, calls: CallRecord[]): Fit<BlockKind> | undefined {
  const counted = (Object.keys(SOURCES) as Source[]).map((kind) => ({
    kind,
    ...SOURCES[kind],
    calls: calls.filter((call) => sourceOf(call) === kind).length,
  }));
  const [first, ...rest] = counted
    .filter((source) => source.calls > 0)
    .sort((a, b) => b.calls - a.calls)
    .map(({ kind, title, fix, did, advice, calls: count }): Diagnosis<BlockKind> => {
      const subject = calls.length === 1 ? "This call" : `${someOf(count, calls.length)} calls`;
      // A filter that throws has a guide of its own, with no fix for the answer.
      const fitting = cause === "content_filter" && kind === "answer_blocked" ? "adjust-filter" : fix;
      return { kind, title, fix: fitting, detail: `${subject} ${count === 1 ? "was" : "were"} ${did}. ${advice}` };
    });
  if (!first) return undefined;

  const users = calls.flatMap(({ user }) => user ?? []);
  const top = commonest(users);
  const topShare = ((top?.share ?? 0) * users.length) / calls.length;
  if (top && calls.length >= FEWEST_FOR_USER && topShare > 0.5) {
    rest.unshift({
      kind: "one_user",
      fix: cause === "content_filter" ? "handle-as-declined" : "check-stop-reason",
      title: "Most come from one user",
      detail: `${top.value} sent ${formatPercent(topShare)} of them. Read what they send before you change anything: the provider may be right.`,
    });
  }
  const unknown = calls.filter((call) => !sourceOf(call)).length;
  return {
    diagnoses: [first, ...rest],
    parts: [
      ...counted,
      ...(unknown > 0 ? [{ label: "Not said", calls: unknown, outcome: "not_reported" } as const] : []),
    ],
    facts: users.length > 1 ? [["Spread over", formatCount(new Set(users).size, "user")]] : [],
  };
}
