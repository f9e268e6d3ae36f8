import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export interface TraceStepsProps {
  /** Absent at the end of the list. */
  onNext?: () => void;
  onPrevious?: () => void;
}

export function TraceSteps({ onNext, onPrevious }: TraceStepsProps): ReactNode {
  return (
    <>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Previous trace"
        title="Previous trace"
        disabled={!onPrevious}
        onClick={onPrevious}
      >
        <ChevronUp />
      </Button>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Next trace"
        title="Next trace"
        disabled={!onNext}
        onClick={onNext}
      >
        <ChevronDown />
      </Button>
    </>
  );
}
