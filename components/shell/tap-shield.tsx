"use client";

import { type ReactNode, useEffect, useRef } from "react";

/** Longer than a slow double tap, and about what it takes to read a new label. */
const SHIELD_MS = 1000;
/** A slow answer changes the page long after the tap. */
const WATCH_MS = 15_000;
/** How far a second press strays from the first. */
const RADIUS = { mouse: 6, finger: 28 };
const PRESS_EVENTS = ["pointerdown", "pointerup", "mousedown", "mouseup", "touchstart", "touchend", "click"];

/** What a press at this point would do. A link that is drawn again is the same link, but a button may be another row's. */
function actionAt(x: number, y: number, shield: Element): [button: Element | null, label: string] {
  const top = document.elementsFromPoint(x, y).find((element) => element !== shield);
  const control = top?.closest("button, a[href]");
  return [control?.closest("button") ?? null, control?.textContent ?? ""];
}

function guardPresses(shield: HTMLElement, signal: AbortSignal): void {
  let look: (() => void) | undefined;
  let lowering: number | undefined;

  function lower(): void {
    shield.hidden = true;
  }

  function forget(): void {
    look = undefined;
    lower();
  }

  function watch({ clientX: x, clientY: y, pointerType, detail }: PointerEvent): void {
    let seen = actionAt(x, y, shield);
    if (detail === 0 || !seen.some(Boolean)) return;
    const radius = pointerType === "mouse" ? RADIUS.mouse : RADIUS.finger;
    Object.assign(shield.style, { left: `${x - radius}px`, top: `${y - radius}px`, padding: `${radius}px` });
    const until = performance.now() + WATCH_MS;
    const compare = (): void => {
      const now = actionAt(x, y, shield);
      if (now.every((part, index) => part === seen[index])) return;
      seen = now;
      shield.hidden = false;
      clearTimeout(lowering);
      lowering = window.setTimeout(lower, SHIELD_MS);
    };
    const eachFrame = (): void => {
      if (look !== compare) return;
      compare();
      if (performance.now() < until) requestAnimationFrame(eachFrame);
      else look = undefined;
    };
    look = compare;
    eachFrame();
  }

  function onPress(event: Event): void {
    if (event.target === shield) {
      // Or a dialog would take it for a press outside, and focus would leave its place.
      event.stopImmediatePropagation();
      if (event.type === "mousedown") event.preventDefault();
    } else if (event.type === "pointerdown") look?.();
    else if (event.type === "click") {
      forget();
      watch(event as PointerEvent);
    }
  }

  const options = { capture: true, signal };
  for (const type of PRESS_EVENTS) window.addEventListener(type, onPress, options);
  for (const scrolling of ["wheel", "pointercancel"]) window.addEventListener(scrolling, forget, options);
  signal.addEventListener("abort", forget);
}

/**
 * When what was pressed gives way to something else, such as the next row, a dialog or another page, that spot takes
 * no press for a moment. So the second half of a double tap never reaches an action that nobody aimed at.
 */
export function TapShield(): ReactNode {
  const shield = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const listening = new AbortController();
    if (shield.current) guardPresses(shield.current, listening.signal);
    return () => listening.abort();
  }, []);
  return <div ref={shield} hidden className="fixed z-[100] touch-manipulation select-none" />;
}
