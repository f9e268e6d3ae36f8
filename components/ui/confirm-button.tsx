"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "./button";
import { Dialog } from "./dialog";
import { Form } from "./form";
import { useApiForm } from "./use-api-form";

interface ConfirmButtonProps {
  /** The action, such as Revoke. */
  label: string;
  /** What it acts on. */
  subject: string;
  /** A Button, in place of a quiet one with the label. */
  trigger?: ReactElement;
  method?: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  /** Controls that choose the body. */
  fields?: ReactNode;
  variant?: ButtonProps["variant"];
  /** Where to go afterwards, from a page that the action takes away. */
  doneHref?: string;
  /** Takes the place of refreshing the page. */
  onDone?: () => void;
  /** What follows from it. */
  children: ReactNode;
}

/** An action that destroys something, changes what someone may do or cannot be taken back, and so asks first. */
export function ConfirmButton(props: ConfirmButtonProps): ReactNode {
  const { label, subject, method = "DELETE", path, body, fields, variant = "danger", doneHref, onDone } = props;
  const [open, setOpen] = useState(false);
  const router = useRouter();
  const form = useApiForm({
    method,
    path,
    body: fields ? Object.fromEntries : () => body,
    refresh: !doneHref && !onDone,
    onSuccess: () => {
      if (doneHref) router.replace(doneHref);
      else setOpen(false);
      onDone?.();
    },
  });
  function toggle(opening: boolean): void {
    if (opening) form.reset();
    setOpen(opening);
  }
  const trigger = props.trigger ?? (
    <Button variant="ghost" size="sm" aria-label={`${label} ${subject}`} aria-busy={form.pending}>
      {label}
    </Button>
  );
  return (
    <Dialog
      title={`${label} ${subject}?`}
      description={props.children}
      open={open}
      onOpenChange={toggle}
      trigger={trigger}
    >
      <Form
        form={form}
        submit={label}
        variant={variant}
        actions={<Button onClick={() => setOpen(false)}>Cancel</Button>}
      >
        {fields}
      </Form>
    </Dialog>
  );
}
