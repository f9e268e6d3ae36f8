import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";

export default function Forbidden(): ReactNode {
  return (
    <EmptyState icon={<Lock />} title="Your role does not include this page">
      An admin can change your role. Your account page lists your role in each project.
    </EmptyState>
  );
}
