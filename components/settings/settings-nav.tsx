"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { Link } from "@/components/ui/link";
import { href } from "@/lib/traces/links";
import type { SettingsEntry } from "./settings-entries";

export function SettingsNav({ entries }: { entries: SettingsEntry[] }): ReactNode {
  const [project, pathname] = [useProject(), usePathname()];
  const section = pathname.split("/").slice(0, 3).join("/");
  return (
    <nav aria-label="Settings" className="flex flex-wrap gap-0.5 max-md:border-b max-md:pb-3 md:flex-col">
      {entries.map(({ path, label }) => (
        <Link
          key={path}
          href={href(path, project)}
          aria-current={path === section ? "page" : undefined}
          className="flex h-8 items-center rounded-md px-2.5 font-medium text-muted transition-colors hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
