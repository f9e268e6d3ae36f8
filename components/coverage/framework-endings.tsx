import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { EndingBadge } from "@/components/ui/ending-badge";
import { FRAMEWORK_PROFILES } from "@/lib/spans/coverage/frameworks";

const COLUMNS = "gap-x-4 px-4 md:grid-cols-[10rem_12rem_minmax(0,1fr)_minmax(0,1fr)]";

/** For each framework, the run endings that its spans miss, and how to supply them. */
export function FrameworkEndings(): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <div aria-hidden className={`${COLUMNS} hidden border-b bg-surface py-2 font-medium text-faint text-xs md:grid`}>
        <span>Framework</span>
        <span>Can miss</span>
        <span>Gap</span>
        <span>Fix</span>
      </div>
      <ul aria-label="Endings that each framework can miss" className="divide-y">
        {FRAMEWORK_PROFILES.map(({ key, name, language, hidden, why, fix }) => (
          <li key={key} className={`${COLUMNS} grid items-start gap-y-1.5 py-2.5`}>
            <span className="flex gap-x-2 md:flex-col">
              <span className="font-medium">{name}</span>
              <span className="text-faint">{language}</span>
            </span>
            <span className="flex flex-wrap gap-1">
              {hidden.length === 0 && <span className="text-faint">None seen</span>}
              {hidden.map((ending) => (
                <EndingBadge key={ending} ending={ending} />
              ))}
            </span>
            <span className="text-muted">
              <Prose text={why} />
            </span>
            <span>
              <Prose text={fix} />
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
