"use client";

import { Check, ChevronDown, Clock } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { useViewer } from "@/components/shell/viewer";
import { formatZone, wallTime } from "@/lib/base/format";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import { formatTimeFilter } from "@/lib/model/time-labels";
import { resolveTime, type TimeFilter } from "@/lib/model/time-range";
import { Button } from "./button";
import { Field } from "./field";
import { Input } from "./input";
import { Popover } from "./popover";

const PRESETS = ["15m", "1h", "6h", "24h", "3d", "7d", "30d"];
const LATEST = "9999-01-01T00:00";

interface TimeRangePickerProps {
  time: TimeFilter;
  onChange: (time: TimeFilter) => void;
}

function CustomRange({ time, onChange }: TimeRangePickerProps): ReactNode {
  const { zone, now } = useViewer();
  const [error, setError] = useState<string | null>(null);
  const local = (moment: Date): string => wallTime(moment, zone).slice(0, 16);
  const shown = { from: resolveTime(time, now).from, to: "from" in time ? time.to : undefined };
  // A field that was left alone keeps its moment, which its text cannot tell in a repeated hour.
  const read = (text: string, before?: Date): Date =>
    before && text === local(before) ? floorTo(before, MINUTE_MS) : new Date(text);

  function apply(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const from = read(String(form.get("from")), shown.from);
    const to = form.get("to") ? read(String(form.get("to")), shown.to) : undefined;
    if (to && to <= from) setError("Must be later than the start.");
    else onChange({ from, to });
  }

  return (
    <form onSubmit={apply} className="flex flex-col gap-3 p-3 max-sm:border-t sm:w-60 sm:border-l">
      <Field label="From">
        <Input type="datetime-local" name="from" required max={LATEST} defaultValue={local(shown.from)} />
      </Field>
      <Field label="To" hint="Leave empty for up to now." error={error}>
        <Input type="datetime-local" name="to" max={LATEST} defaultValue={shown.to ? local(shown.to) : ""} />
      </Field>
      <div className="mt-auto flex items-center justify-between">
        <span className="text-faint text-xs">Times are {formatZone(zone, shown.from)}</span>
        <Button type="submit" variant="primary" size="sm">
          Apply
        </Button>
      </div>
    </form>
  );
}

export function TimeRangePicker({ time, onChange }: TimeRangePickerProps): ReactNode {
  const { zone, now } = useViewer();
  const [open, setOpen] = useState(false);

  function choose(chosen: TimeFilter): void {
    setOpen(false);
    onChange(chosen);
  }

  return (
    <Popover
      label="Time range"
      open={open}
      onOpenChange={setOpen}
      className="flex max-sm:flex-col"
      trigger={
        <Button className="tabular-nums">
          <Clock className="text-faint" />
          <span className="sr-only">Time range:</span>
          {formatTimeFilter(time, zone, now)}
          <ChevronDown className="text-faint" />
        </Button>
      }
    >
      <div className="flex min-w-40 flex-col p-1">
        {PRESETS.map((range) => (
          <button
            key={range}
            type="button"
            className="flex h-7.5 items-center justify-between rounded-[5px] px-2 -outline-offset-2 hover:bg-ink/7"
            onClick={() => choose({ range })}
          >
            {formatTimeFilter({ range }, zone, now)}
            {"range" in time && time.range === range && <Check />}
          </button>
        ))}
      </div>
      <CustomRange time={time} onChange={choose} />
    </Popover>
  );
}
