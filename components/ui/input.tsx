import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

// Phones zoom in on a control whose text is under 16 px.
const CONTROL =
  "min-w-0 rounded-md border border-line-strong bg-raised px-2.5 text-ink text-sm -outline-offset-1 placeholder:text-faint disabled:opacity-50 aria-invalid:border-danger pointer-coarse:text-lg";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-8 text-ellipsis", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} className={clsx(CONTROL, "py-1.5", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative inline-grid items-center", className)}>
      <select className={clsx(CONTROL, "h-8 appearance-none text-ellipsis pr-7")} {...props} />
      <ChevronDown className="pointer-events-none absolute right-2 text-faint" />
    </span>
  );
}

export function Checkbox({ children, className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label className={clsx("flex min-h-6 items-center gap-2", className)}>
      <input type="checkbox" className="checkbox" {...props} />
      {children}
    </label>
  );
}
