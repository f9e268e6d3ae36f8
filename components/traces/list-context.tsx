"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useMemo, useOptimistic, useTransition } from "react";
import type { TraceFilter } from "@/lib/model/filter";
import { type ListState, listHref } from "@/lib/traces/list-state";

interface List extends ListState {
  /** The rows on screen still belong to the state before. */
  pending: boolean;
  /** Goes back to the first page, unless the change names a cursor. */
  change: (next: Partial<ListState>, history?: "push" | "replace") => void;
  setFilter: (filter: TraceFilter) => void;
  reload: () => void;
}

const ListContext = createContext<List | null>(null);

export function useList(): List {
  const list = use(ListContext);
  if (!list) throw new Error("useList needs a ListProvider above it.");
  return list;
}

/** Controls show a change at once, while the URL and the rows follow. */
export function ListProvider({ state, children }: { state: ListState; children: ReactNode }): ReactNode {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [shown, show] = useOptimistic(state);

  const list = useMemo((): List => {
    const change: List["change"] = (next, history = "push") =>
      startTransition(() => {
        const target = { ...shown, cursor: null, ...next };
        show(target);
        router[history](listHref(target), { scroll: false });
      });
    const reload = (): void => startTransition(() => router.refresh());
    return { ...shown, pending, change, reload, setFilter: (filter) => change({ filter }) };
  }, [shown, pending, router, show]);

  return <ListContext value={list}>{children}</ListContext>;
}

export function DimWhilePending({ className, children }: { className: string; children: ReactNode }): ReactNode {
  return (
    <div
      aria-busy={useList().pending}
      className={`transition-opacity aria-busy:opacity-55 aria-busy:delay-100 ${className}`}
    >
      {children}
    </div>
  );
}
