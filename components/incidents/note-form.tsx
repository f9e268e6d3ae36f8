"use client";

import { type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";

export function NoteForm({ incidentId }: { incidentId: string }): ReactNode {
  const [added, setAdded] = useState(0);
  const form = useApiForm({
    method: "POST",
    path: `/api/v1/incidents/${incidentId}/notes`,
    body: Object.fromEntries,
    onSuccess: () => setAdded(added + 1),
  });
  return (
    <Form form={form} submit="Add the note" variant="secondary" className="gap-2!">
      <Field label={<span className="sr-only">Note</span>} error={form.fieldError("text")}>
        <Textarea key={added} name="text" placeholder="What you found, or what you tried" />
      </Field>
    </Form>
  );
}
