import { type RefObject, useEffectEvent, useLayoutEffect } from "react";
import { useViewer } from "@/components/shell/viewer";
import { KEY_TABLE, type KeyAction } from "./key-table";

const TYPING = "input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]";

interface KeyScope {
  /** Arrows and Enter mean something elsewhere too, so they act only while focus is in here. */
  within?: RefObject<HTMLElement | null>;
  /** They also act while nothing has focus. */
  byDefault?: boolean;
}

export function useKeys(handlers: Partial<Record<KeyAction, () => void>>, { within, byDefault }: KeyScope = {}): void {
  const { letterKeys } = useViewer();

  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const { key, target } = event;
    if (event.defaultPrevented || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    if (!(target instanceof Element) || target.closest(TYPING)) return;
    if (key.length === 1 && !letterKeys) return;
    if (key.length > 1 && key !== "Escape") {
      const inScope = target === document.body ? byDefault : key !== "Enter" && within?.current?.contains(target);
      if (!inScope || event.altKey) return;
    }
    const action = (Object.keys(handlers) as KeyAction[]).find(
      (name) => handlers[name] && KEY_TABLE[name].keys.includes(key),
    );
    if (!action) return;
    event.preventDefault();
    handlers[action]?.();
  });

  // In step with what is on screen, or a quick key would act on the page before.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
