import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { troubleIn } from "@/lib/issues/group";
import type { TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";

export function WaitingTrouble({ project, filter }: { project: string; filter: TraceFilter }): ReactNode {
  return (
    <p>
      Something went wrong in a run that is still going. It joins an issue when the run ends.{" "}
      <Link href={tracesHref(project, troubleIn(filter))} className="link">
        See the traces
      </Link>
    </p>
  );
}
