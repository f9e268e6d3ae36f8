import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";
import { termsOf } from "@/lib/model/filter-terms";
import { href, tracesHref } from "@/lib/model/links";
import { widerDays } from "@/lib/model/time-range";
import type { CountScope } from "./count-link";

/** The project has traces, but no model call in view. */
export function NoCalls({ project, filter, latest, now }: CountScope & { latest: Date; now: Date }): ReactNode {
  const days = widerDays(filter.time, latest, now);
  const actions = (
    <>
      <ButtonLink href={href("/", project, { ...filter, time: { range: `${days}d` } })}>
        Show the last {formatCount(days, "day")}
      </ButtonLink>
      <ButtonLink href={tracesHref(project, filter)}>Open the traces</ButtonLink>
    </>
  );
  const title = `No model calls ${termsOf(filter).length > 0 ? "match " : ""}in this time range`;
  return (
    <EmptyState icon={<CalendarClock />} title={title} actions={actions}>
      Without calls there is no rate to show. The last trace came <Timestamp time={latest} show="age" />.
    </EmptyState>
  );
}
