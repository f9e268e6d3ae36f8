import type { ReactNode } from "react";

/** Takes plain thead and tbody. Give cells that hold numbers the class `numeric`. Scrolls sideways on a phone. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table aria-label={label} className="data-table [&_tbody_tr:last-child>*]:border-b-0 [&_thead]:bg-surface">
        {children}
      </table>
    </div>
  );
}
