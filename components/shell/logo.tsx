import type { ReactNode } from "react";

/** Lines of text that stop short, and the full stop that says how. */
export function Logo({ className = "size-5.5" }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" className={className}>
      <rect width="24" height="24" rx="6" className="fill-ink" />
      <path d="M6.5 7.5h11M6.5 12h11M6.5 16.5H12" strokeWidth="2" strokeLinecap="round" className="stroke-canvas" />
      <circle cx="16.5" cy="16.5" r="2" fill="#ee9412" />
    </svg>
  );
}
