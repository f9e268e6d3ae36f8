"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "@/components/ui/link";
import { DEFAULT_PROJECT, href } from "@/lib/model/links";
import { useCarriedScope } from "./carried-scope";
import { Logo } from "./logo";
import { entryOf, NAV_ENTRIES } from "./nav-entries";
import { useOpenProjects } from "./open-projects";

export function useSection(): string {
  return `/${usePathname().split("/")[1]}`;
}

export function HomeLink(): ReactNode {
  return (
    <Link
      href={href("/", useOpenProjects().linked ?? DEFAULT_PROJECT)}
      className="flex items-center gap-2 rounded-md font-semibold text-base"
    >
      <Logo />
      <span className="tracking-tight md:max-lg:sr-only">Lastword</span>
    </Link>
  );
}

export function Nav({ className }: { className?: string }): ReactNode {
  const [project, section] = [useOpenProjects().linked, entryOf(useSection())?.path];
  const scope = useCarriedScope();
  const currentTab = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    const tab = currentTab.current;
    const bar = tab?.parentElement;
    if (tab && bar) bar.scrollLeft = tab.offsetLeft - (bar.clientWidth - tab.offsetWidth) / 2;
  }, [section]);
  if (!project) return null;
  return (
    <nav
      aria-label="Main"
      className={clsx("relative flex items-center gap-0.5 overflow-x-auto md:max-lg:gap-0", className)}
    >
      {NAV_ENTRIES.map(({ path, label, scoped }) => (
        <Link
          key={path}
          ref={path === section ? currentTab : undefined}
          href={href(path, project, scoped && scope)}
          aria-current={path === section ? "page" : undefined}
          className="flex h-7 max-md:h-9 shrink-0 items-center rounded-md px-2.5 md:max-lg:px-1.5 font-medium text-muted -outline-offset-2 transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink aria-[current]:[scroll-initial-target:nearest]"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
