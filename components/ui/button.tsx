import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Link, type LinkProps } from "./link";

const VARIANTS = {
  primary: "bg-ink text-canvas hover:bg-ink/85",
  secondary: "border border-line-strong bg-raised text-ink shadow-xs hover:bg-hover data-popup-open:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink data-popup-open:bg-hover",
  danger: "border border-danger/40 text-danger hover:bg-danger/10",
};

const SIZES = { md: "h-8 px-3", sm: "h-7 px-2", icon: "size-icon" };

interface ButtonStyle {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonClass({ variant = "secondary", size = "md", className }: ButtonStyle = {}): string {
  return clsx(
    "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium text-sm transition-colors disabled:pointer-events-none disabled:opacity-45 aria-disabled:cursor-default aria-disabled:opacity-45",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export type ButtonProps = ButtonStyle & ComponentProps<"button">;

export function Button({ variant, size, className, ...props }: ButtonProps): ReactNode {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

/** An action's label and then its result, in one width, so that its neighbours stay where they are. */
export function DoneLabel({ todo, done, isDone }: { todo: string; done: string; isDone: boolean }): ReactNode {
  return (
    <span data-other={isDone ? todo : done} className="grid after:invisible after:h-0 after:content-[attr(data-other)]">
      {isDone ? done : todo}
    </span>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ButtonStyle & LinkProps): ReactNode {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
