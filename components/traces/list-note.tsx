import { Info } from "lucide-react";
import type { ReactNode } from "react";

/** A line across the page, on how to read what is below it. */
export function ListNote({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex gap-2 border-b bg-surface px-4 py-2 text-muted">
      <Info className="mt-[3px] shrink-0" />
      <span className="wrap-anywhere min-w-0">{children}</span>
    </p>
  );
}
