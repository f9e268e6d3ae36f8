"use client";

import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Input } from "@/components/ui/input";
import { useSwapParams } from "@/components/ui/use-swap-params";

const TYPING_PAUSE_MS = 300;

export function IssueSearch({ search, maxLength }: { search: string; maxLength: number }): ReactNode {
  const swap = useSwapParams("replace");
  const input = useRef<HTMLInputElement>(null);
  // Null while the box shows the address's search, so that Back and "Clear filters" change it too.
  const [typed, setTyped] = useState<string | null>(null);
  const words = typed?.trim();
  useKeys({ search: () => input.current?.select() });

  useEffect(() => {
    if (words === search && document.activeElement !== input.current) setTyped(null);
  });

  const apply = useEffectEvent((text: string): void => {
    if (text !== search) swap(["search", "cursor"], new URLSearchParams(text ? { search: text } : {}));
  });
  useEffect(() => {
    if (words === undefined) return;
    const timer = setTimeout(() => apply(words), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [words]);

  return (
    <search className="relative flex items-center max-sm:w-full sm:w-64">
      <Search className="pointer-events-none absolute left-2.5 text-faint" />
      <Input
        ref={input}
        type="search"
        aria-label="Search issues"
        placeholder="Search issues"
        maxLength={maxLength}
        spellCheck={false}
        className="w-full pl-8"
        value={typed ?? search}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => words === search && setTyped(null)}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          // The browser would empty the box.
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
    </search>
  );
}
