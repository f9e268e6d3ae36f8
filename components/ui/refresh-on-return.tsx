"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

const shown = new Set<number>();

/** Back and Forward bring a page back as it was first drawn. This reads it again, for pages whose state people change. */
export function RefreshOnReturn({ renderedAt }: { renderedAt: number }): null {
  const router = useRouter();
  useEffect(() => {
    if (shown.has(renderedAt)) router.refresh();
    shown.add(renderedAt);
    const onShow = ({ persisted }: PageTransitionEvent): void => {
      if (persisted) router.refresh();
    };
    window.addEventListener("pageshow", onShow);
    return () => window.removeEventListener("pageshow", onShow);
  }, [renderedAt, router]);
  return null;
}
