import type { ReactNode } from "react";

export function DetailSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="min-w-0">
      <h3 className="mb-2 border-b pb-1.5 font-medium">{title}</h3>
      {children}
    </section>
  );
}
