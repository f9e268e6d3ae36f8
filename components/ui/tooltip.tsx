"use client";

import * as BaseTooltip from "@base-ui-files/tooltip/index.parts.mjs";
import { type ReactElement, type ReactNode, Suspense } from "react";
import { LazyTooltipPopup, PRELOADS_POPUP } from "./lazy-popups";

/** Shown on hover and focus. A phone has neither, so never put the only copy of something here. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }): ReactNode {
  return (
    <BaseTooltip.Root>
      <BaseTooltip.Trigger delay={250} render={children} {...PRELOADS_POPUP} />
      <BaseTooltip.Portal>
        <Suspense>
          <LazyTooltipPopup role="tooltip" className="popup max-w-80 px-2.5 py-1.5 text-xs/4.5">
            {content}
          </LazyTooltipPopup>
        </Suspense>
      </BaseTooltip.Portal>
    </BaseTooltip.Root>
  );
}
