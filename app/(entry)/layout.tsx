import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

/** Around the pages that need no sign-in. */
export default function EntryLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="min-h-dvh bg-surface px-4 pt-[max(2rem,13dvh)] pb-12">
      <main className="mx-auto flex max-w-sm flex-col gap-5">
        <div className="mb-1 flex items-center justify-center gap-2.5 font-semibold text-xl tracking-tight">
          <Logo className="size-7" />
          Lastword
        </div>
        {children}
      </main>
    </div>
  );
}
