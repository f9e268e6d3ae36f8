import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { href } from "@/lib/model/links";

/** Says that a page's range begins before the retention. The list takes its height into account. */
export function ExpiredNote({ project, until }: { project: string; until: Date }): ReactNode {
  return (
    <p
      role="status"
      className="peer/expired flex min-h-9 items-center gap-2 border-b bg-surface px-4 py-1.5 text-muted"
    >
      <History className="shrink-0" />
      <span>
        Traces before <Timestamp time={until} show="minute" /> are past the{" "}
        <Link href={href("/settings/data", project)} className="link">
          retention
        </Link>
        , so the lists and totals here start there.
      </span>
    </p>
  );
}
