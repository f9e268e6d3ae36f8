"use client";

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { tracesHref } from "@/lib/model/links";

export default function TraceNotFound(): ReactNode {
  return (
    <EmptyState
      icon={<SearchX />}
      title="No such trace in this project"
      actions={<ButtonLink href={tracesHref(useProject())}>Go to traces</ButtonLink>}
    >
      Its spans may not have arrived yet, may be past the retention, or may have gone to another project.
    </EmptyState>
  );
}
