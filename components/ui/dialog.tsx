"use client";

import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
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
  return (
    <BaseDialog.Root {...state}>
      {trigger && <BaseDialog.Trigger render={trigger} />}
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="fixed inset-0 bg-[#000]/45 transition-opacity data-ending-style:opacity-0 data-starting-style:opacity-0" />
        <BaseDialog.Popup className="popup fixed inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] max-w-lg overflow-y-auto p-5">
          <BaseDialog.Title className="pr-8 font-semibold text-lg">{title}</BaseDialog.Title>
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
