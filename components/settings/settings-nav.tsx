"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/shell/viewer";
import { Link } from "@/components/ui/link";
import { href } from "@/lib/model/links";
import type { SettingsEntry } from "./settings-entries";

interface SettingsNavProps {
  entries: SettingsEntry[];
  /** The slugs of the projects in which the viewer is an admin. A layout cannot tell which one is open. */
  administered: string[];
}

export function SettingsNav({ entries, administered }: SettingsNavProps): ReactNode {
  const [project, pathname] = [useProject(), usePathname()];
  const section = pathname.split("/").slice(0, 3).join("/");
  const shown = entries.filter(({ onlyFor }) => !onlyFor || administered.includes(project));
  return (
    <nav aria-label="Settings" className="flex flex-wrap gap-0.5 max-md:border-b max-md:pb-3 md:flex-col">
      {shown.map(({ path, label }) => (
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
