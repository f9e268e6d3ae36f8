import { type ComponentProps, type KeyboardEvent, type PointerEvent, useState } from "react";

interface BucketPointer {
  /** The buckets that are pointed at or dragged over. */
  run: [first: number, last: number] | null;
  handlers: ComponentProps<"div">;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Points at a chart's buckets by mouse, touch or arrow keys. A click, a drag or Enter chooses; a touch only points. */
export function useBucketPointer(length: number, choose?: (first: number, last: number) => void): BucketPointer {
  const [pointed, setPointed] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);
  const clamp = (index: number): number => Math.min(length - 1, Math.max(0, index));
  const ordered = (end: number): [number, number] => [Math.min(anchor ?? end, end), Math.max(anchor ?? end, end)];

  function indexAt({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(Math.floor(((clientX - left) / width) * length));
  }

  function reset(): void {
    setPointed(null);
    setAnchor(null);
  }

  function onPointerDown(event: PointerEvent): void {
    setPointed(indexAt(event));
    if (!choose || event.button !== 0 || event.pointerType === "touch") return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setAnchor(indexAt(event));
  }

  function onPointerUp(event: PointerEvent): void {
    if (anchor === null) return;
    choose?.(...ordered(indexAt(event)));
    reset();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step) {
      event.preventDefault();
      setPointed(clamp((pointed ?? length) + step));
    } else if (event.key === "Enter" && pointed !== null) choose?.(pointed, pointed);
    else if (event.key === "Escape") reset();
  }

  return {
    run: pointed === null ? null : ordered(clamp(pointed)),
    handlers: {
      onPointerDown,
      onPointerUp,
      onKeyDown,
      onPointerMove: (event) => setPointed(indexAt(event)),
      onPointerLeave: (event) => event.pointerType !== "touch" && reset(),
      onPointerCancel: reset,
      onBlur: reset,
    },
  };
}
