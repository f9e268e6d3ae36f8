"use client";

import { type ReactNode, useEffect, useRef } from "react";

/** Longer than a slow double tap, and about what it takes to read a new label. */
const SHIELD_MS = 1000;
/** A slow answer changes the page long after the tap. */
const WATCH_MS = 15_000;
/** How far a second press strays from the first. */
const RADIUS = { mouse: 6, finger: 28 };
const PRESS_EVENTS = ["pointerdown", "pointerup", "mousedown", "mouseup", "touchstart", "touchend", "click"];

/** Buttons that change something, which they mark by `aria-busy`. Links, tabs, toggles and fields are never held up. */
const ACTION = "button:is([aria-busy], [type=submit], [role=menuitem]):not([aria-disabled=true])";

interface Spot {
  x: number;
  y: number;
  radius: number;
}

/** The actions that a press on the spot or at one of its edges would reach. */
function actionsAt({ x, y, radius }: Spot, shield: Element): Element[] {
  const points = [-radius, 0, radius].flatMap((offset) => [
    { left: x + offset, top: y },
    { left: x, top: y + offset },
  ]);
  return points.flatMap(({ left, top }) => {
    const uppermost = document.elementsFromPoint(left, top).find((element) => element !== shield);
    return uppermost?.closest(ACTION) ?? [];
  });
}

function guardPresses(shield: HTMLElement, signal: AbortSignal): void {
  let watched: (Spot & { look(): void }) | undefined;
  let lowering: number | undefined;

  function lower(): void {
    shield.hidden = true;
  }

  function forget(): void {
    watched = undefined;
    lower();
  }

  function watch({ clientX: x, clientY: y, pointerType, detail, target }: PointerEvent): void {
    if (detail === 0 || !(target as Element).closest("button, a[href]")) return;
    const radius = pointerType === "mouse" ? RADIUS.mouse : RADIUS.finger;
    const spot = { x, y, radius, look };
    const seen = new Map(actionsAt(spot, shield).map((action) => [action, action.textContent]));
    const until = performance.now() + WATCH_MS;

    function look(): void {
      const arrived = actionsAt(spot, shield).filter((action) => seen.get(action) !== action.textContent);
      if (arrived.length === 0) return;
      for (const action of arrived) seen.set(action, action.textContent);
      Object.assign(shield.style, { left: `${x - radius}px`, top: `${y - radius}px`, padding: `${radius}px` });
      shield.hidden = false;
      clearTimeout(lowering);
      lowering = window.setTimeout(lower, SHIELD_MS);
    }

    function eachFrame(): void {
      if (watched !== spot) return;
      look();
      if (performance.now() < until) requestAnimationFrame(eachFrame);
      else watched = undefined;
    }

    watched = spot;
    requestAnimationFrame(eachFrame);
  }

  /** A mouse that leaves the spot is aiming anew. */
  function onMove({ clientX, clientY, pointerType }: PointerEvent): void {
    if (!watched || pointerType !== "mouse") return;
    if (Math.max(Math.abs(clientX - watched.x), Math.abs(clientY - watched.y)) > watched.radius) forget();
  }

  function onPress(event: Event): void {
    if (event.target === shield) {
      // Or a dialog would take it for a press outside, and focus would leave its place.
      event.stopImmediatePropagation();
      if (event.type === "mousedown") event.preventDefault();
    } else if (event.type === "pointerdown") watched?.look();
    else if (event.type === "click") {
      forget();
      watch(event as PointerEvent);
    }
  }

  const options = { capture: true, signal };
  for (const type of PRESS_EVENTS) window.addEventListener(type, onPress, options);
  for (const movingOn of ["wheel", "pointercancel", "keydown"]) window.addEventListener(movingOn, forget, options);
  window.addEventListener("pointermove", onMove, options);
  signal.addEventListener("abort", forget);
}

/**
 * When an action arrives where a press has just been, from the next row, a dialog or another page, that spot takes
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
