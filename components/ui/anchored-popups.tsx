import * as Popover from "@base-ui-files/popover/index.parts.mjs";
import * as Tooltip from "@base-ui-files/tooltip/index.parts.mjs";
import type { ComponentProps, ReactNode } from "react";

const SPACING = { sideOffset: 6, collisionPadding: 8 };

export type PopoverPopupProps = ComponentProps<typeof Popover.Popup> & { align: "start" | "center" | "end" };
export type TooltipPopupProps = ComponentProps<typeof Tooltip.Popup>;

export function PopoverPopup({ align, ...popup }: PopoverPopupProps): ReactNode {
  return (
    <Popover.Positioner align={align} {...SPACING}>
      <Popover.Popup {...popup} />
    </Popover.Positioner>
  );
}

export function TooltipPopup(popup: TooltipPopupProps): ReactNode {
  return (
    <Tooltip.Positioner {...SPACING}>
      <Tooltip.Popup {...popup} />
    </Tooltip.Positioner>
  );
}
