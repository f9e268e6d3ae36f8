import type { ReactNode } from "react";
import { IMPACT_LABELS } from "@/lib/model/dimensions";
import type { FocusSpan } from "@/lib/model/types";

const LOOKS = {
  final: { text: "reached user", className: "font-medium text-muted" },
  repaired: { text: "repaired", className: "text-success" },
};

/** Whether a row's bad call was its trace's last word. */
export function ImpactNote({ focus }: { focus: FocusSpan | null }): ReactNode {
  if (!focus?.impact) return null;
  const { text, className } = LOOKS[focus.impact];
  return (
    <span title={IMPACT_LABELS[focus.impact]} className={`truncate text-xs ${className}`}>
      {text}
    </span>
  );
}
