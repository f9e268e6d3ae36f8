"use client";

import { useEffect } from "react";
import { SIGN_IN_CHANNEL } from "@/components/ui/session-ended";

/** Closes the tab that was opened to sign in. Where the browser refuses, it goes on to `next` itself. */
export function ReturnToTab({ next }: { next: string }): null {
  useEffect(() => {
    new BroadcastChannel(SIGN_IN_CHANNEL).postMessage(null);
    window.close();
    if (!window.closed) location.replace(next);
  }, [next]);
  return null;
}
