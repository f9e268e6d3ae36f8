import clsx from "clsx";
import type { ReactNode } from "react";

/** Labelled values in two columns. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <dl className={clsx("grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] gap-x-4 gap-y-1.5", className)}>{children}</dl>
  );
}

/** Left out when there is no value. */
export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  if (children == null || children === false) return null;
  return (
    <>
      <dt className="wrap-anywhere text-faint">{label}</dt>
      <dd className="wrap-anywhere tabular-nums">{children}</dd>
    </>
  );
}
