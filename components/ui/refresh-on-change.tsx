"use client";

import { useRouter } from "next/navigation";
import { useRef, useTransition } from "react";
import { usePoll } from "./use-json";

const EVERY_MS = 4000;

/** Keeps a page up to date by watching a cheap API route, so that its own queries run only when there is news. */
export function RefreshOnChange({ url }: { url: string }): null {
  const router = useRouter();
  const seen = useRef("");
  const [refreshing, startTransition] = useTransition();
  usePoll(url, EVERY_MS, (data) => {
    const text = JSON.stringify(data);
    if (refreshing || text === seen.current) return;
    seen.current = text;
    startTransition(router.refresh);
  });
  return null;
}
