import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** Details that most readers can do without. Like `FoldedSection`, it unfolds without any script. */
export function Fold({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="flex w-fit list-none items-center gap-1 rounded-sm text-faint text-xs/6 hover:text-ink">
        {label}
        <ChevronDown className="[[open]>*>&]:rotate-180" />
      </summary>
      {children}
    </details>
  );
}

export function FoldedSection({
  title,
  hint,
  children,
}: {
  title: string;
  hint: string;
  children: ReactNode;
}): ReactNode {
  return (
    <details className="border-b first:border-t">
      <summary className="flex list-none flex-wrap items-center gap-x-2 rounded-sm py-3 hover:text-accent">
        <ChevronRight className="text-faint [[open]>*>&]:rotate-90" />
        <h2 className="font-semibold text-base">{title}</h2>
        <span className="text-muted max-md:basis-full max-md:pl-5.5 md:ml-2">{hint}</span>
      </summary>
      <div className="flex flex-col gap-3 pb-6">{children}</div>
    </details>
  );
}
