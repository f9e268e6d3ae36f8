import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";

export const PROSE = "max-w-[70ch] text-base/6";

/** A guide's text, in which backticks mark code. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}

/** What holds for the chosen provider only. */
export function ProviderNote({ provider, text }: { provider: string; text?: string }): ReactNode {
  if (!text) return null;
  return (
    <p className={`${PROSE} border-line-strong border-l-2 pl-3 text-muted`}>
      <span className="font-medium text-ink">{provider}:</span> <Prose text={text} />
    </p>
  );
}

export function ProseList({ items, icon }: { items: string[]; icon: ReactNode }): ReactNode {
  return (
    <ul className={`${PROSE} flex flex-col gap-2`}>
      {items.map((text) => (
        <li key={text} className="flex gap-2.5">
          <span className="flex h-6 shrink-0 items-center text-faint">{icon}</span>
          <span className="min-w-0">
            <Prose text={text} />
          </span>
        </li>
      ))}
    </ul>
  );
}
