import type { ReactNode } from "react";

export function Avatar({ name }: { name: string }): ReactNode {
  const initials = name.split(/\s+/, 2).map(([first]) => first?.toUpperCase());
  return (
    <span
      aria-hidden="true"
      className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-2xs text-accent"
    >
      {initials.join("")}
    </span>
  );
}
