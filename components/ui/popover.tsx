"use client";

import * as BasePopover from "@base-ui-files/popover/index.parts.mjs";
import clsx from "clsx";
import { type ReactElement, type ReactNode, Suspense } from "react";
import { LazyPopoverPopup, PRELOADS_POPUP } from "./lazy-popups";

interface PopoverProps {
  /** A Button. */
  trigger: ReactElement;
  label: string;
  align?: "start" | "center" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  className?: string;
  children: ReactNode;
}

export function Popover({
  trigger,
  label,
  align = "start",
  className = "p-3",
  children,
  ...state
}: PopoverProps): ReactNode {
  return (
    <BasePopover.Root {...state}>
      <BasePopover.Trigger render={trigger} {...PRELOADS_POPUP} />
      <BasePopover.Portal>
        <Suspense>
          <LazyPopoverPopup
            align={align}
            aria-label={label}
            className={clsx("popup max-h-(--available-height) max-w-(--available-width) overflow-y-auto", className)}
          >
            {children}
          </LazyPopoverPopup>
        </Suspense>
      </BasePopover.Portal>
    </BasePopover.Root>
  );
}
