import { BellPlus } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";

export function AlertOnThis({
  project,
  filter,
  className,
}: {
  project: string;
  filter: TraceFilter;
  className?: string;
}): ReactNode {
  const address = href("/alerts/rules/new", project, { ...filter, time: filterWith().time, show: null });
  return (
    <ButtonLink href={address} title="Alert on this" variant="ghost" size="sm" className={className}>
      <BellPlus />
      Alert on this
    </ButtonLink>
  );
}
