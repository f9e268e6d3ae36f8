"use client";

import { type ReactNode, useEffect, useState } from "react";
import { signInAgainHref } from "@/lib/access/return-address";

export const SIGN_IN_CHANNEL = "signed-in";

/** Signing in happens in another tab, so that this one keeps whatever was typed, with single sign-on too. */
export function SessionEnded(): ReactNode {
  const [isBack, setBack] = useState(false);
  useEffect(() => {
    const channel = new BroadcastChannel(SIGN_IN_CHANNEL);
    channel.onmessage = (): void => setBack(true);
    return () => channel.close();
  }, []);
  if (isBack) return "You are signed in again. Try once more.";
  return (
    <>
      Your session has ended.{" "}
      <a href={signInAgainHref(location.pathname + location.search)} target="_blank" rel="noreferrer" className="link">
        Sign in again
      </a>{" "}
      in a new tab, and this page stays as you left it.
    </>
  );
}
