"use client";

import type { ReactNode } from "react";
import { LoadFailure } from "@/components/ui/load-states";

export default function PageError({ retry }: { retry: () => void }): ReactNode {
  const message = "The database may be unreachable or slow; the server's log has the cause. Your filters are kept.";
  return <LoadFailure title="This page could not be loaded" message={message} onRetry={retry} />;
}
