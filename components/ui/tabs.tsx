"use client";

import { Tabs as BaseTabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { Link } from "./link";

const LIST = "flex gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]";
const TAB =
  "flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted -outline-offset-2 transition-colors hover:text-ink aria-selected:border-ink aria-selected:text-ink aria-[current]:border-ink aria-[current]:text-ink";

interface TabsProps {
  label: string;
  tabs: { label: string; content: ReactNode }[];
}

/** Switches between contents that are already on the page, such as one snippet in two languages. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <BaseTabs.Root defaultValue={tabs[0]?.label} className="min-w-0">
      <BaseTabs.List aria-label={label} activateOnFocus className={LIST}>
        {tabs.map((tab) => (
          <BaseTabs.Tab key={tab.label} value={tab.label} className={TAB}>
            {tab.label}
          </BaseTabs.Tab>
        ))}
      </BaseTabs.List>
      {tabs.map((tab) => (
        <BaseTabs.Panel key={tab.label} value={tab.label} keepMounted className="mt-3 rounded-lg">
          {tab.content}
        </BaseTabs.Panel>
      ))}
    </BaseTabs.Root>
  );
}

interface LinkTabsProps {
  label: string;
  tabs: { label: ReactNode; href: string; current: boolean }[];
}

/** Tabs whose choice lives in the URL. */
export function LinkTabs({ label, tabs }: LinkTabsProps): ReactNode {
  return (
    <nav aria-label={label} className={LIST}>
      {tabs.map((tab) => (
        <Link key={tab.href} href={tab.href} aria-current={tab.current ? "page" : undefined} className={TAB}>
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
