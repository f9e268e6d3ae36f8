import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Verdict } from "@/lib/overview/verdict";

const ICONS = {
  danger: <CircleAlert className="text-danger" />,
  warning: <TriangleAlert className="text-warning" />,
  neutral: <CircleDashed className="text-faint" />,
  success: <CircleCheck className="text-success" />,
};

interface VerdictFrameProps extends Verdict {
  /** One or two cards. */
  children: ReactNode;
  /** A line, which may unfold. */
  footer?: ReactNode;
}

/** Each part has a set height, so that nothing below moves when the answer takes the place of the wait. */
export function VerdictFrame({ tone, headline, children, footer }: VerdictFrameProps): ReactNode {
  return (
    <>
      <h2
        data-tone={tone}
        className="flex h-14 items-center gap-2.5 font-semibold text-lg tracking-tight md:h-8 md:text-xl *:[svg]:size-5!"
      >
        {ICONS[tone]}
        <span className="line-clamp-2 md:line-clamp-1">{headline}</span>
      </h2>
      <ul className="mt-3 mb-2 flex h-56 snap-x gap-3 overflow-x-auto md:h-46">{children}</ul>
      <div className="relative min-h-6">{footer}</div>
    </>
  );
}
