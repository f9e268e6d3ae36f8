"use client";

import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Key } from "@/components/ui/code";
import { Input } from "@/components/ui/input";
import { useList } from "./list-context";

const TYPING_PAUSE_MS = 300;

export function SearchBox(): ReactNode {
  const { filter, change } = useList();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(filter.q);
  useKeys({ search: () => input.current?.select() });

  // Back, or clearing the filters, changes the search from outside.
  useEffect(() => {
    if (document.activeElement !== input.current) setText(filter.q);
  }, [filter.q]);

  function search(q: string): void {
    if (q.trim() !== filter.q) change({ filter: { ...filter, q: q.trim() } }, "replace");
  }

  const searchAfterPause = useEffectEvent(search);
  useEffect(() => {
    const timer = setTimeout(() => searchAfterPause(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  return (
    <search className="group relative flex items-center max-md:w-full md:@2xl:w-48 md:@4xl:w-68 md:@max-2xl:flex-1 md:@2xl:shrink-0 md:min-w-24">
      <Search className="pointer-events-none absolute left-2.5 text-faint" />
      <Input
        ref={input}
        type="search"
        aria-label="Search traces"
        placeholder="Search by name, or paste an id"
        maxLength={1000}
        spellCheck={false}
        className="w-full truncate pl-8 @2xl:placeholder-shown:pr-8"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter") search(text);
          if (event.key !== "Escape") return;
          // The browser would empty the box.
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
      {!text && (
        <span
          aria-hidden="true"
          className="pointer-events-none absolute right-1.5 flex @max-2xl:hidden group-focus-within:hidden"
        >
          <Key>/</Key>
        </span>
      )}
    </search>
  );
}
