"use client";

import { SearchX } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { useJson } from "@/components/ui/use-json";
import { href, tracesHref } from "@/lib/model/links";

export default function TraceNotFound(): ReactNode {
  const [project, { traceId }] = [useProject(), useParams<{ traceId: string }>()];
  // Next tells this page nothing of the one that failed, so it asks for the reason.
  const { error } = useJson(href(`/api/ui/traces/${traceId}`, project));
  return (
    <EmptyState
      icon={<SearchX />}
      title="No such trace in this project"
      actions={<ButtonLink href={tracesHref(project)}>Go to traces</ButtonLink>}
    >
      {error}
    </EmptyState>
  );
}
