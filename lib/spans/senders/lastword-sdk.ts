import { observeGenAi } from "./gen-ai";
import type { Sender } from "./sender";

/** Our own SDK: the standard attributes, with the ending stated as `lastword.*` fields. */
export const lastwordSdk: Sender = {
  key: "lastword-sdk",
  matches: ({ scope }) => scope.name === "lastword-sdk",
  observe: (span) => observeGenAi(span),
};
