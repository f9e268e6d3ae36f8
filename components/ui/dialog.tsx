"use client";

import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactElement, type ReactNode, useRef } from "react";
import { Button } from "./button";

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** A Button. Leave it out to control the dialog with `open`. */
  trigger?: ReactElement;
  open?: boolean;
  /** Keeps a stray click outside from closing it. */
  disablePointerDismissal?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Dialog({ title, description, trigger, children, ...state }: DialogProps): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  // With no field to start in, focus would land on the confirming button, and a second Enter would press it.
  const initialFocus = (openedBy: string): HTMLElement | boolean | null =>
    (openedBy !== "touch" && Boolean(popup.current?.querySelector("input, select, textarea"))) || popup.current;
  return (
    <BaseDialog.Root {...state}>
      {trigger && <BaseDialog.Trigger render={trigger} />}
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="fixed inset-0 bg-[#000]/45 transition-opacity data-ending-style:opacity-0 data-starting-style:opacity-0" />
        <BaseDialog.Popup
          ref={popup}
          initialFocus={initialFocus}
          className="popup outline-none fixed inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-lg overflow-y-auto p-5"
        >
          <BaseDialog.Title className="wrap-anywhere pr-8 font-semibold text-lg">{title}</BaseDialog.Title>
          {description && <BaseDialog.Description className="mt-1 text-muted">{description}</BaseDialog.Description>}
          <div className="mt-4">{children}</div>
          <BaseDialog.Close
            render={<Button variant="ghost" size="icon" aria-label="Close" className="absolute top-4 right-4" />}
          >
            <X />
          </BaseDialog.Close>
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}
