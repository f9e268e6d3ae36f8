import { createContext, type ReactNode, use } from "react";
import { LongName } from "@/components/ui/long-name";
import type { TraceRow } from "@/lib/model/types";
import { traceTitle } from "@/lib/traces/title";

interface RowLink {
  href: string;
  /** Only one row is in the tab order; the arrow keys reach the others. */
  tabIndex: 0 | -1;
}

export const RowLinkContext = createContext<RowLink>({ href: "", tabIndex: -1 });

export function useRowLink(): RowLink {
  return use(RowLinkContext);
}

export function rowLinkId(traceId: string): string {
  return `trace-${traceId}`;
}

/** A real link to the trace's page. A plain click is taken by the row, which opens the panel instead. */
export function NameCell({ trace }: { trace: TraceRow }): ReactNode {
  const { href, tabIndex } = useRowLink();
  return (
    <a
      id={rowLinkId(trace.traceId)}
      data-row-link
      href={href}
      tabIndex={tabIndex}
      className="block scroll-my-10 font-medium text-ink outline-none"
    >
      <LongName
        name={traceTitle(trace)}
        title={trace.betterName ? `${trace.betterName}, in ${trace.name}` : undefined}
      />
    </a>
  );
}
