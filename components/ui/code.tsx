import type { ReactNode } from "react";

/** An id, a key or a raw code inside a sentence. */
export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    <code className="wrap-anywhere rounded-sm bg-ink/6 box-decoration-clone px-1 py-px text-[0.92em] text-ink">
      {children}
    </code>
  );
}

export function Key({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-grid h-5 min-w-5 place-items-center rounded-sm border border-line-strong bg-surface px-1 font-sans text-2xs text-muted">
      {children}
    </kbd>
  );
}
