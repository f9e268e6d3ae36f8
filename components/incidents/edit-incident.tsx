"use client";

import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SeverityOptions } from "@/components/alerts/severity";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import { type ApiForm, useApiForm } from "@/components/ui/use-api-form";
import type { Incident } from "@/lib/alerts/schemas/incident";

type Heading = Pick<Incident, "title" | "severity">;

export function HeadingFields({ form, title, severity }: Heading & { form: ApiForm<unknown> }): ReactNode {
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_7.5rem] gap-3">
      <Field label="Title" error={form.fieldError("title")}>
        <Input name="title" defaultValue={title} autoComplete="off" />
      </Field>
      <Field label="Severity" error={form.fieldError("severity")}>
        <Select name="severity" defaultValue={severity}>
          <SeverityOptions />
        </Select>
      </Field>
    </div>
  );
}

export function EditIncident({ id, ...heading }: Heading & { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const form = useApiForm({
    method: "PATCH",
    path: `/api/v1/incidents/${id}`,
    body: Object.fromEntries,
    onSuccess: () => setOpen(false),
  });
  const trigger = (
    <Button
      variant="ghost"
      size="icon"
      className="max-sm:order-last"
      aria-label="Edit the title and severity"
      title="Edit the title and severity"
    >
      <Pencil />
    </Button>
  );
  return (
    <Dialog title="Edit the incident" trigger={trigger} open={open} onOpenChange={setOpen}>
      <Form form={form} submit="Save">
        <HeadingFields form={form} {...heading} />
      </Form>
    </Dialog>
  );
}
