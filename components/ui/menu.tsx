"use client";

import { Menu as BaseMenu } from "@base-ui/react/menu";
import { Check } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "./link";

const ITEM =
  "flex h-7.5 cursor-pointer select-none items-center gap-2 rounded-[5px] px-2 outline-none data-highlighted:bg-ink/7 data-disabled:opacity-45";

interface MenuProps {
  /** A Button. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <BaseMenu.Root>
      <BaseMenu.Trigger render={trigger} />
      <BaseMenu.Portal>
        <BaseMenu.Positioner align={align} sideOffset={6} collisionPadding={8}>
          <BaseMenu.Popup className="popup max-h-(--available-height) min-w-44 overflow-y-auto p-1">
            {children}
          </BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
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
    <BaseMenu.Item aria-current={current || undefined} className={ITEM} {...props}>
      {children}
      {current && <Check className="ml-auto" />}
    </BaseMenu.Item>
  );
}

export function MenuLink({
  href,
  download,
  current,
  children,
}: ItemProps & { href: string; download?: boolean }): ReactNode {
  return (
    <BaseMenu.Item
      aria-current={current || undefined}
      className={ITEM}
      render={<Link href={href} download={download} />}
    >
      {children}
      {current && <Check className="ml-auto" />}
    </BaseMenu.Item>
  );
}

interface MenuCheckboxProps {
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  children: ReactNode;
}

export function MenuCheckbox({ children, ...state }: MenuCheckboxProps): ReactNode {
  return (
    <BaseMenu.CheckboxItem className={ITEM} {...state}>
      {children}
      {state.checked && <Check className="ml-auto" />}
    </BaseMenu.CheckboxItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <div className="px-2 py-1.5 text-faint text-xs">{children}</div>;
}
