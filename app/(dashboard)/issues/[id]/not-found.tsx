"use client";

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { href } from "@/lib/model/links";

export default function IssueNotFound(): ReactNode {
  const all = <ButtonLink href={href("/issues", useProject())}>All issues</ButtonLink>;
  return (
    <EmptyState icon={<SearchX />} title="No such issue in this project" actions={all}>
      Its traces may have been deleted, or have moved to another issue when their root span arrived.
    </EmptyState>
  );
}
