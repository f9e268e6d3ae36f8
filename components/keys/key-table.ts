interface KeyBinding {
  /** Values of KeyboardEvent.key. */
  keys: string[];
  label: string;
  group: "Traces" | "Spans" | "Page";
}

/** Drives both the handlers and the help. */
export const KEY_TABLE = {
  nextTrace: { keys: ["j", "ArrowDown"], label: "Next trace", group: "Traces" },
  previousTrace: { keys: ["k", "ArrowUp"], label: "Previous trace", group: "Traces" },
  open: { keys: ["Enter"], label: "Open the trace", group: "Traces" },
  expand: { keys: ["o"], label: "Open it as a page", group: "Traces" },
  close: { keys: ["Escape"], label: "Back to the list", group: "Traces" },
  nextSpan: { keys: ["]", "ArrowDown"], label: "Next span", group: "Spans" },
  previousSpan: { keys: ["[", "ArrowUp"], label: "Previous span", group: "Spans" },
  nextProblem: { keys: ["n"], label: "Next span that ended badly", group: "Spans" },
  fold: { keys: ["ArrowLeft"], label: "Fold", group: "Spans" },
  unfold: { keys: ["ArrowRight"], label: "Unfold", group: "Spans" },
  search: { keys: ["/"], label: "Search", group: "Page" },
  filters: { keys: ["f"], label: "Filters", group: "Page" },
  help: { keys: ["?"], label: "This help", group: "Page" },
} satisfies Record<string, KeyBinding>;

export type KeyAction = keyof typeof KEY_TABLE;
