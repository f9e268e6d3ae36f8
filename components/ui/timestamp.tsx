"use client";

import type { ReactNode } from "react";
import { useViewer } from "@/components/shell/viewer";
import { formatAge, formatTime, formatZone, type TimePrecision, wallTime } from "@/lib/base/format";
import { CopyButton } from "./copy-button";
import { Tooltip } from "./tooltip";

function TimeCard({ time }: { time: Date }): ReactNode {
  const { zone } = useViewer();
  const rows = [
    [`Local (${formatZone(zone, time)})`, wallTime(time, zone).replace("T", " ")],
    ["UTC", time.toISOString()],
    ["Relative", formatAge(time, new Date())],
  ] as const;
  return rows.map(([label, text]) => (
    <div key={label} className="-mr-1.5 flex items-center gap-1 whitespace-nowrap">
      <span className="mr-auto pr-3 text-faint">{label}</span>
      <span className="tabular-nums">{text}</span>
      <CopyButton text={text} label={`Copy ${text}`} />
    </div>
  ));
}

interface TimestampProps {
  time: Date;
  /** `age` reads "5 min ago"; the others are clock times in the viewer's zone. */
  show?: TimePrecision | "age";
  className?: string;
}

export function Timestamp({ time, show = "second", className = "" }: TimestampProps): ReactNode {
  const { zone, now } = useViewer();
  return (
    <Tooltip content={<TimeCard time={time} />}>
      <time dateTime={time.toISOString()} className={`whitespace-nowrap tabular-nums ${className}`}>
        {show === "age" ? formatAge(time, now) : formatTime(time, zone, now, show)}
      </time>
    </Tooltip>
  );
}
