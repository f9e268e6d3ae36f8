import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./badge";

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = "neutral", className, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={clsx("tinted flex gap-2 rounded-md px-3 py-2 [--tint:6%]", TONES[tone], className)}
    >
      <Icon className="mt-[3px]" />
      <div className="wrap-anywhere min-w-0 flex-1 text-ink">{children}</div>
    </div>
  );
}
