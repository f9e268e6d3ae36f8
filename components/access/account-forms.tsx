"use client";

import { type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import { NewPasswordField } from "./new-password-field";

export function ProfileForm({ name, email }: { name: string; email: string }): ReactNode {
  const form = useApiForm({ method: "PATCH", path: "/api/auth/profile", body: (data) => Object.fromEntries(data) });
  return (
    <Form form={form} submit="Save" success="Saved" className="max-w-md">
      <Field label="Name" hint="Shown beside your notes." error={form.fieldError("name")}>
        <Input name="name" defaultValue={name} required autoComplete="name" />
      </Field>
      <Field label="Email">
        <Input value={email} readOnly autoComplete="username" className="bg-surface text-muted" />
      </Field>
    </Form>
  );
}

export function PasswordForm(): ReactNode {
  // A new key empties the fields.
  const [changes, setChanges] = useState(0);
  const form = useApiForm({
    method: "PUT",
    path: "/api/auth/password",
    body: (data) => Object.fromEntries(data),
    onSuccess: () => setChanges(changes + 1),
  });
  return (
    <Form key={changes} form={form} submit="Change password" success="Changed" className="max-w-md">
      <Field label="Current password" error={form.fieldError("current_password")}>
        <Input name="current_password" type="password" required autoComplete="current-password" />
      </Field>
      <NewPasswordField label="New password" error={form.fieldError("password")} />
    </Form>
  );
}

export function EndSessionsForm(): ReactNode {
  const form = useApiForm<{ ended: number }>({ method: "DELETE", path: "/api/auth/other-sessions" });
  const ended = form.reply?.ended;
  const success = ended ? `Ended ${ended} ${ended === 1 ? "session" : "sessions"}` : "You had no other session";
  return <Form form={form} submit="Sign out everywhere else" variant="secondary" success={success} />;
}
