"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { type ApiForm, useApiForm } from "@/components/ui/use-api-form";

interface IssueDialogProps<Reply> {
  trigger: ReactElement;
  title: string;
  description: string;
  /** The route that is sent the fields. */
  path: string;
  submit: string;
  fields?: (form: ApiForm<Reply>) => ReactNode;
  /** The fields as they are, unless given. */
  body?: (data: FormData) => object;
  result: (reply: Reply) => ReactNode;
}

/** Asks for a key, a token or a link, and then shows it for the only time. */
export function IssueDialog<Reply>({
  path,
  submit,
  fields,
  body = Object.fromEntries,
  result,
  ...dialog
}: IssueDialogProps<Reply>): ReactNode {
  const [open, setOpen] = useState(false);
  const form = useApiForm<Reply>({ method: "POST", path, body });
  function toggle(opening: boolean): void {
    if (opening) form.reset();
    setOpen(opening);
  }
  return (
    <Dialog {...dialog} open={open} onOpenChange={toggle} disablePointerDismissal={form.succeeded}>
      {form.reply ? (
        <div className="flex flex-col gap-4">
          <Notice tone="warning">Copy it now. Only its hash is stored, so it cannot be shown again.</Notice>
          {result(form.reply)}
          <Button variant="primary" autoFocus className="self-start" onClick={() => setOpen(false)}>
            Done
          </Button>
        </div>
      ) : (
        <Form form={form} submit={submit} actions={<Button onClick={() => setOpen(false)}>Cancel</Button>}>
          {fields?.(form)}
        </Form>
      )}
    </Dialog>
  );
}
