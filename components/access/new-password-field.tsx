import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { MIN_PASSWORD_LENGTH } from "@/lib/access/types";

export function NewPasswordField({ label, error }: { label: string; error?: string }): ReactNode {
  return (
    <Field label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`} error={error}>
      <Input name="password" type="password" required autoComplete="new-password" />
    </Field>
  );
}
