import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { SuggestedSetting } from "@/lib/causes/fit/suggested-setting";

export function Suggestion({ setting, from, limit, lowerBound, basis }: SuggestedSetting): ReactNode {
  return (
    <section
      aria-label="Suggested limit"
      className="flex gap-x-6 gap-y-2 rounded-md bg-accent-soft px-4 py-3 max-sm:flex-col sm:items-center"
    >
      <div className="shrink-0">
        <div className="font-mono text-muted text-xs">{setting}</div>
        <div className="mt-0.5 flex items-center gap-2 text-xl tabular-nums">
          {from !== null && (
            <>
              <span className="text-muted">{from}</span>
              <ArrowRight role="img" aria-hidden={false} aria-label="should be" className="text-muted" />
            </>
          )}
          <strong className="font-semibold text-accent">{limit}</strong>
          {lowerBound && <Badge>or more</Badge>}
        </div>
      </div>
      <p className="text-muted">{basis}</p>
    </section>
  );
}
