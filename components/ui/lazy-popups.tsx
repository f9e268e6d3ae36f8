import { type ReactNode, use } from "react";
import type { PopoverPopupProps, TooltipPopupProps } from "./anchored-popups";

// What places a popup beside its trigger is large, and no page needs it until the reader reaches for one.
// The bundler never splits Base UI's namespaces, so popovers and tooltips import the parts by path.

type Popups = typeof import("./anchored-popups");

let loading: Promise<Popups> | undefined;
let loaded: Popups | undefined;

function load(): Promise<Popups> {
  loading ??= import("./anchored-popups").then((popups) => {
    loaded = popups;
    return popups;
  });
  return loading;
}

/** A failure is reported when the popup opens. */
function preload(): void {
  load().catch(() => {});
}

/** For a trigger, so that its popup has loaded by the time it is pressed. */
export const PRELOADS_POPUP = { onPointerEnter: preload, onFocus: preload };

// Unlike React's `lazy`, these do not suspend once preloaded. Render them inside Suspense.

export function LazyPopoverPopup(props: PopoverPopupProps): ReactNode {
  const { PopoverPopup } = loaded ?? use(load());
  return <PopoverPopup {...props} />;
}

export function LazyTooltipPopup(props: TooltipPopupProps): ReactNode {
  const { TooltipPopup } = loaded ?? use(load());
  return <TooltipPopup {...props} />;
}
