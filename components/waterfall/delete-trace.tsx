"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { useApiForm } from "@/components/ui/use-api-form";

export function DeleteTrace({ traceId, listHref }: { traceId: string; listHref: string }): ReactNode {
  const router = useRouter();
  const form = useApiForm({
    method: "DELETE",
    path: `/api/v1/traces/${traceId}`,
    onSuccess: () => router.replace(listHref),
  });
  return (
    <Dialog
      title="Delete this trace?"
      description="All its spans are deleted, and its calls leave the counts and rates. This cannot be undone."
      trigger={
        <Button variant="ghost" size="icon" aria-label="Delete trace" title="Delete trace">
          <Trash2 />
        </Button>
      }
    >
      <Form form={form} submit="Delete" variant="danger" />
    </Dialog>
  );
}
