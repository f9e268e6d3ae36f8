"use client";

import { ArrowLeft } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { KeyHelp } from "@/components/keys/key-help";
import { useKeys } from "@/components/keys/use-keys";
import { leavePlace } from "@/components/traces/list-place";
import { ButtonLink } from "@/components/ui/button";
import { TraceSteps } from "./trace-steps";

interface TracePageBarProps {
  traceId: string;
  listHref: string;
  nextHref: string | null;
  previousHref: string | null;
  actions?: ReactNode;
  children: ReactNode;
}

export function TracePageBar({
  traceId,
  listHref,
  nextHref,
  previousHref,
  actions,
  children,
}: TracePageBarProps): ReactNode {
  const router = useRouter();
  const [next, previous] = [nextHref, previousHref].map((href) => (href ? () => router.replace(href) : undefined));
  useEffect(() => leavePlace(traceId), [traceId]);
  useKeys({ nextTrace: next, previousTrace: previous, close: () => router.push(listHref) });
  return (
    <div className="flex items-start justify-between border-b max-md:flex-wrap max-md:px-0.5 max-md:pb-2.5 md:gap-2 md:p-2.5">
      <ButtonLink variant="ghost" size="icon" href={listHref} aria-label="Back to traces" title="Back to traces">
        <ArrowLeft />
      </ButtonLink>
      <div className="min-w-0 flex-1 max-md:order-last max-md:basis-full max-md:pr-1.5 max-md:pl-3.5">{children}</div>
      <div className="flex items-center gap-0.5">
        <TraceSteps onNext={next} onPrevious={previous} />
        {actions}
        <KeyHelp />
      </div>
    </div>
  );
}
