"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useProject } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useApiForm } from "@/components/ui/use-api-form";
import { usePoll } from "@/components/ui/use-json";
import { formatCount, formatNumber } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import type { Erasure } from "@/lib/projects/erasure";

const PATH = "/api/v1/erasure";
const POLL_MS = 1500;

function Progress({ first }: { first: Erasure }): ReactNode {
  const [{ traces_done, traces_total }, setErasure] = useState(first);
  const router = useRouter();
  usePoll<{ erasure: Erasure }>(href(PATH, useProject()), POLL_MS, ({ erasure }) => {
    setErasure(erasure);
    if (erasure.finished_at) router.refresh();
  });
  return (
    <Notice>
      Erasing: {formatNumber(traces_done)} of {formatCount(traces_total, "trace")} done. You can leave this page.
    </Notice>
  );
}

function Confirmation({ name }: { name: string }): ReactNode {
  const slug = useProject();
  const form = useApiForm({ method: "POST", path: PATH, body: () => ({ confirm: slug }) });
  return (
    <Dialog
      title={`Erase the content of ${name}?`}
      description="Prompts, answers, error messages and text attributes go from every stored trace, and so does text in names. Traces, outcomes and rates stay. This cannot be undone."
      trigger={
        <Button variant="danger" className="self-start">
          Erase stored content
        </Button>
      }
    >
      <Form form={form} submit="Erase content" variant="danger">
        <p className="text-muted">Backups that were already made keep what they hold.</p>
      </Form>
    </Dialog>
  );
}

interface EraseContentProps {
  name: string;
  capture: boolean;
  erasure: Erasure | null;
}

export function EraseContent({ name, capture, erasure }: EraseContentProps): ReactNode {
  if (capture) return <p className="text-muted">Turn capture off first.</p>;
  return (
    <div aria-live="polite" className="flex max-w-xl flex-col gap-3">
      {erasure?.finished_at && (
        <p className="text-muted">
          Last erased on {erasure.finished_at.slice(0, 10)}, in {formatCount(erasure.traces_done, "trace")}.
        </p>
      )}
      {erasure && !erasure.finished_at ? <Progress first={erasure} /> : <Confirmation name={name} />}
    </div>
  );
}
