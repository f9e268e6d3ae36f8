import { CircleAlert, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { EmptyState } from "./empty-state";

/** Appears only after 200 ms, so a quick load never flashes. */
export function SkeletonRows({ count }: { count: number }): ReactNode {
  const widths = Array.from({ length: count }, (_, row) => ({ row, width: `${18 + ((row * 7) % 17)}%` }));
  return (
    <div role="status" aria-label="Loading" className="animate-appear">
      {widths.map(({ row, width }) => (
        <div key={row} className="flex h-8 items-center gap-8 border-b px-4 *:h-2.5 *:rounded-sm *:bg-hover">
          <div className="w-16" />
          <div style={{ width }} />
          <div className="ml-auto w-24" />
        </div>
      ))}
    </div>
  );
}

interface LoadFailureProps {
  title: string;
  message: ReactNode;
  onRetry: () => void;
}

export function LoadFailure({ title, message, onRetry }: LoadFailureProps): ReactNode {
  const retry = (
    <Button onClick={onRetry}>
      <RotateCw />
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={<CircleAlert />} title={title} actions={retry}>
        {message}
      </EmptyState>
    </div>
  );
}
