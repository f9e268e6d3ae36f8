import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { EndingBadge } from "@/components/ui/ending-badge";
import { Link } from "@/components/ui/link";
import { href } from "@/lib/model/links";
import type { RunEnding } from "@/lib/outcome/endings";
import type { RunView } from "@/lib/traces/view-types";

/** Another sender or setting may reveal more about these. */
const LEFT_OPEN: readonly RunEnding[] = ["unknown", "ended_on_tool"];

function NextStep({ run: { fixHref, ending } }: { run: RunView }): ReactNode {
  const project = useProject();
  if (!fixHref && !LEFT_OPEN.includes(ending)) return null;
  return (
    <Link
      href={fixHref ?? href("/coverage", project)}
      className="inline-flex shrink-0 items-center gap-1 font-medium max-lg:ml-auto text-accent hover:underline"
    >
      {fixHref ? "How to fix" : "What senders reveal"}
      <ArrowRight />
    </Link>
  );
}

interface RunLineProps {
  run: RunView;
  running: boolean;
  selectedId: string;
  onSelect: (spanId: string) => void;
}

/** How the run ended and why, above its spans. */
export function RunLine({ run, running, selectedId, onSelect }: RunLineProps): ReactNode {
  return (
    <section aria-label="Ending" className="flex items-center gap-x-3 gap-y-1.5 border-b px-4 py-2.5 max-lg:flex-wrap">
      <EndingBadge ending={run.ending} running={running} errorKind={run.errorKind} />
      <p className="wrap-anywhere min-w-0 text-pretty max-lg:order-last max-lg:w-full">
        {running ? "Its root or another parent span has not arrived, so it has no ending yet." : run.why}{" "}
        {!running && selectedId !== run.spanId && (
          <button type="button" className="link whitespace-nowrap" onClick={() => onSelect(run.spanId)}>
            Show the span
          </button>
        )}
      </p>
      {!running && <NextStep run={run} />}
    </section>
  );
}
