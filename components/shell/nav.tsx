"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { href } from "@/lib/model/links";
import { Logo } from "./logo";
import { NAV_ENTRIES } from "./nav-entries";
import { useProject } from "./viewer";

export function useSection(): string {
  return `/${usePathname().split("/")[1]}`;
}

export function HomeLink(): ReactNode {
  return (
    <Link href={href("/", useProject())} className="flex items-center gap-2 rounded-md font-semibold text-base">
      <Logo />
      <span className="tracking-tight">Lastword</span>
    </Link>
  );
}

export function Nav({ className }: { className?: string }): ReactNode {
  const [project, section] = [useProject(), useSection()];
  return (
    <nav aria-label="Main" className={clsx("flex items-center gap-0.5 overflow-x-auto", className)}>
      {NAV_ENTRIES.map(({ path, label }) => (
        <Link
          key={path}
          href={href(path, project)}
          aria-current={path === section ? "page" : undefined}
          className="flex h-7 shrink-0 items-center rounded-md px-2.5 font-medium text-muted -outline-offset-2 transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
