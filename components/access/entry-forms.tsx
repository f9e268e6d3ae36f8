"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { type ApiForm, useApiForm } from "@/components/ui/use-api-form";
import { NewPasswordField } from "./new-password-field";

/** Loads `next` afresh, so that nothing cached for the previous visitor is shown. */
function useEntry(path: string, next: string, token?: string): ApiForm<unknown> {
  return useApiForm({
    method: "POST",
    path,
    body: (data) => ({ ...Object.fromEntries(data), token }),
    refresh: false,
    onSuccess: () => location.replace(next),
  });
}

export function SignInForm({ next, email }: { next: string; email?: string }): ReactNode {
  const form = useEntry("/api/auth/sign-in", next);
  return (
    <Form form={form} submit="Sign in">
      <Field label="Email" error={form.fieldError("email")}>
        <Input name="email" type="email" defaultValue={email} required autoComplete="username" autoFocus={!email} />
      </Field>
      <Field label="Password" error={form.fieldError("password")}>
        <Input name="password" type="password" required autoComplete="current-password" autoFocus={Boolean(email)} />
      </Field>
    </Form>
  );
}

interface LinkFormProps {
  path: string;
  token: string;
  next: string;
  submit: string;
  /** The link's own. Without one, the form asks for it. */
  email?: string;
  /** The account exists, and only gets a new password. */
  existing?: boolean;
}

/** What the holder of a one-time link fills in. */
export function LinkForm({ path, token, next, submit, email, existing }: LinkFormProps): ReactNode {
  const form = useEntry(path, next, token);
  const fixed = email && { value: email, readOnly: true, className: "bg-surface text-muted" };
  return (
    <Form form={form} submit={submit}>
      {!existing && (
        <Field label="Name" error={form.fieldError("name")}>
          <Input name="name" required autoComplete="name" autoFocus />
        </Field>
      )}
      <Field label="Email" error={form.fieldError("email")}>
        <Input name="email" type="email" required autoComplete="username" {...fixed} />
      </Field>
      <NewPasswordField label={existing ? "New password" : "Password"} error={form.fieldError("password")} />
    </Form>
  );
}

export function AcceptForm({ token, next }: { token: string; next: string }): ReactNode {
  return <Form form={useEntry("/api/auth/accept", next, token)} submit="Accept invitation" />;
}

export function SignOutForm({ next }: { next: string }): ReactNode {
  return <Form form={useEntry("/api/auth/sign-out", next)} submit="Sign out" variant="secondary" />;
}

/** Leaves for the identity provider: to sign in and go on to `next`, or without one to connect the present account. */
export function SsoForm({ next }: { next?: string }): ReactNode {
  const form = useApiForm<{ url: string }>({
    method: "POST",
    path: next ? "/api/auth/sso" : "/api/auth/connect-sso",
    body: () => ({ next }),
    refresh: false,
    onSuccess: ({ url }) => location.assign(url),
  });
  const label = (
    <>
      {!form.pending && <KeyRound />}
      {next ? "Continue with single sign-on" : "Connect single sign-on"}
    </>
  );
  return <Form form={form} submit={label} variant="secondary" />;
}
