import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Language } from "@/lib/causes/apis";
import type { StepSuggestion } from "@/lib/causes/fit/step-limit";
import { FRAMEWORK_GUIDES, type Framework, limitIn } from "@/lib/causes/frameworks";

interface SuggestionProps {
  setting: string;
  /** Null where the present value is not known. */
  from: number | null;
  limit: number;
  lowerBound: boolean;
  basis: string;
}

export function Suggestion({ setting, from, limit, lowerBound, basis }: SuggestionProps): ReactNode {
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

interface StepsProps {
  suggestion: StepSuggestion;
  framework?: Framework;
  language?: Language;
}

/** Under the framework's own name, and in its unit. */
export function SuggestedSteps({ suggestion, framework, language = "typescript" }: StepsProps): ReactNode {
  const { setting = {}, unit } = framework ? FRAMEWORK_GUIDES[framework] : {};
  return (
    <Suggestion
      setting={setting[language] ?? Object.values(setting)[0] ?? "Limit of steps"}
      from={unit ? null : suggestion.stoppedAt}
      limit={limitIn(framework, suggestion.steps)}
      lowerBound={suggestion.lowerBound}
      basis={unit ? `${suggestion.basis} ${unit.basis}` : suggestion.basis}
    />
  );
}
