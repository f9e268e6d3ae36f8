"use client";

import * as Popover from "@base-ui-files/popover/index.parts.mjs";
import { Check } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type ReactNode, Suspense, useState } from "react";
import { LazyPopoverPopup, PRELOADS_POPUP } from "./lazy-popups";
import { Link } from "./link";

const ITEM =
  "flex h-7.5 pointer-coarse:h-10 w-full select-none items-center gap-2 whitespace-nowrap rounded-[5px] px-2 text-left -outline-offset-2 hover:bg-ink/7 focus-visible:bg-ink/7 disabled:pointer-events-none disabled:opacity-45";

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("[role^=menuitem]:not(:disabled)")];
  const current = items.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: (current + 1) % items.length, ArrowUp: Math.max(0, current) - 1, Home: 0, End: -1 }[
    event.key
  ];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

interface MenuProps {
  /** A Button. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

/** Built on the popover: the shell has menus, and Base UI's own would add 15 kB to every page. */
export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger render={trigger} aria-haspopup="menu" {...PRELOADS_POPUP} />
      <Popover.Portal>
        <Suspense>
          <LazyPopoverPopup
            align={align}
            role="menu"
            className="popup max-h-(--available-height) min-w-44 max-w-(--available-width) overflow-y-auto p-1"
            onKeyDown={moveFocus}
            onClick={(event) => (event.target as Element).closest("[role=menuitem]") && setOpen(false)}
          >
            {children}
          </LazyPopoverPopup>
        </Suspense>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface ItemProps {
  /** Ticks the item as the present choice. */
  current?: boolean;
  children: ReactNode;
}

export function MenuItem({
  current,
  children,
  ...props
}: ItemProps & { onClick: () => void; disabled?: boolean }): ReactNode {
  return (
    <button type="button" role="menuitem" aria-current={current || undefined} className={ITEM} {...props}>
      {children}
      {current && <Check className="ml-auto" />}
    </button>
  );
}

export function MenuLink({ current, children, ...props }: ItemProps & { href: string }): ReactNode {
  return (
    <Link role="menuitem" aria-current={current || undefined} className={ITEM} {...props}>
      {children}
      {current && <Check className="ml-auto" />}
    </Link>
  );
}

/** A file, which the router must not take for a page. */
export function MenuDownload({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a role="menuitem" href={href} download className={ITEM}>
      {children}
    </a>
  );
}

interface MenuCheckboxProps {
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  children: ReactNode;
}

/** Leaves the menu open, so that several can be ticked. */
export function MenuCheckbox({ checked, onCheckedChange, children }: MenuCheckboxProps): ReactNode {
  return (
    <button
      type="button"
      role="menuitemcheckbox"
      aria-checked={checked}
      className={ITEM}
      onClick={() => onCheckedChange(!checked)}
    >
      {children}
      {checked && <Check className="ml-auto" />}
    </button>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <div className="px-2 py-1.5 text-faint text-xs">{children}</div>;
}
