"use client";

import clsx from "clsx";
import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Key } from "./code";
import { Input } from "./input";

const TYPING_PAUSE_MS = 300;

interface SearchFieldProps {
  /** The search that the page shows. */
  value: string;
  onSearch(words: string): void;
  label: string;
  placeholder?: string;
  maxLength: number;
  className: string;
}

export function SearchField(props: SearchFieldProps): ReactNode {
  const { value, onSearch, label, placeholder = label, maxLength, className } = props;
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(value);
  useKeys({ search: () => input.current?.select() });

  // Back, or clearing the filters, changes the search from outside.
  useEffect(() => {
    if (document.activeElement !== input.current) setText(value);
  }, [value]);

  function search(typed: string): void {
    if (typed.trim() !== value) onSearch(typed.trim());
  }

  const searchAfterPause = useEffectEvent(search);
  useEffect(() => {
    const timer = setTimeout(() => searchAfterPause(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  return (
    <search className={clsx("group relative flex items-center", className)}>
      <Search className="pointer-events-none absolute left-2.5 text-faint" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={maxLength}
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
