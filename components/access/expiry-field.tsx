import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { DAY_MS } from "@/lib/base/time";

const LIFETIMES = { "7": "In 7 days", "30": "In 30 days", "90": "In 90 days", "365": "In a year", never: "Never" };

export function ExpiryField({ error }: { error?: string }): ReactNode {
  return (
    <Field label="Expires" hint="From then on, scripts that use it are refused." error={error}>
      <Select name="days" defaultValue="90">
        {Object.entries(LIFETIMES).map(([days, label]) => (
          <option key={days} value={days}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** The fields of a form that has an ExpiryField, as the API takes them. */
export function withExpiry(data: FormData): object {
  const { days, ...fields } = Object.fromEntries(data);
  return {
    ...fields,
    expires_at: days === "never" ? null : new Date(Date.now() + Number(days) * DAY_MS).toISOString(),
  };
}
