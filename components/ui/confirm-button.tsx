"use client";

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
  /** What follows from it. */
  children: ReactNode;
}

/** A row's destructive action, which asks first. */
export function ConfirmButton({ label, subject, path, children }: ConfirmButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const form = useApiForm({ method: "DELETE", path, onSuccess: () => setOpen(false) });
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
        actions={<Button onClick={() => setOpen(false)}>Cancel</Button>}
      />
    </Dialog>
  );
}
