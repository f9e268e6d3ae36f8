"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Form } from "./form";
import { useApiForm } from "./use-api-form";

interface ConfirmButtonProps {
  /** The action, such as Revoke. */
  label: string;
  /** What it acts on. */
  subject: string;
  /** The route that is sent a DELETE. */
  path: string;
  /** Where to go afterwards, from a page that is about the subject itself. */
  doneHref?: string;
  /** What follows from it. */
  children: ReactNode;
}

/** A row's destructive action, which asks first. */
export function ConfirmButton({ label, subject, path, doneHref, children }: ConfirmButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const router = useRouter();
  const form = useApiForm({
    method: "DELETE",
    path,
    refresh: !doneHref,
    onSuccess: () => (doneHref ? router.replace(doneHref) : setOpen(false)),
  });
  function toggle(opening: boolean): void {
    if (opening) form.reset();
    setOpen(opening);
  }
  return (
    <Dialog
      title={`${label} ${subject}?`}
      description={children}
      open={open}
      onOpenChange={toggle}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`${label} ${subject}`}>
          {label}
        </Button>
      }
    >
      <Form
        form={form}
        submit={label}
        variant="danger"
        actions={
          <Button autoFocus onClick={() => setOpen(false)}>
            Cancel
          </Button>
        }
      />
    </Dialog>
  );
}
