import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";

/** A secret, or text that holds one. A click selects it, since browsers offer no clipboard over plain http. */
export function ShownOnce({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure aria-label={label} className="flex flex-col gap-1.5">
      <figcaption className="font-medium">{label}</figcaption>
      <div className="relative rounded-lg border bg-surface">
        <pre className="select-all whitespace-pre-wrap break-all py-2 pr-10 pl-3 text-xs/5">{text}</pre>
        <CopyButton text={text} label={`Copy: ${label}`} className="absolute top-1 right-1" />
      </div>
    </figure>
  );
}
