import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound(): ReactNode {
  return (
    <EmptyState
      icon={<SearchX />}
      title="Nothing at this address"
      actions={<ButtonLink href="/">Go to the start page</ButtonLink>}
    >
      The page does not exist, or its project is missing or not open to you.
    </EmptyState>
  );
}
