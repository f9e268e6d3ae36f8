"use client";

import clsx from "clsx";
import { Check, LoaderCircle } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { Button, type ButtonProps } from "./button";
import { Notice } from "./notice";
import type { ApiForm } from "./use-api-form";

interface FormProps {
  form: ApiForm<unknown>;
  /** The button's label. */
  submit: ReactNode;
  variant?: ButtonProps["variant"];
  /** Shown beside the button after a success, until the next edit. */
  success?: ReactNode;
  /** Further buttons, such as Cancel. */
  actions?: ReactNode;
  disabled?: boolean;
  className?: string;
  children?: ReactNode;
}

const subscribeToNothing = (): (() => void) => () => {};

/** Fields in a column, then any error that belongs to none of them, then the button. */
export function Form(props: FormProps): ReactNode {
  const { form, submit, variant = "primary", success, actions, disabled, className, children } = props;
  // Before the script has loaded, the browser would submit by itself and put the fields in the address.
  const hydrated = useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  );
  return (
    <form
      onSubmit={form.onSubmit}
      onChange={form.succeeded ? form.reset : undefined}
      className={clsx("flex flex-col gap-4", className)}
    >
      {children}
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button type="submit" variant={variant} disabled={disabled || !hydrated} aria-busy={form.pending}>
          {form.pending && <LoaderCircle className="motion-safe:animate-spin" />}
          {submit}
        </Button>
        {actions}
        <p role="status" className="flex items-center gap-1 text-success">
          {success && form.succeeded && !form.pending && (
            <>
              <Check />
              {success}
            </>
          )}
        </p>
      </div>
    </form>
  );
}
