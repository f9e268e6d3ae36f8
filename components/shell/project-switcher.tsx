"use client";

import { ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuLabel, MenuLink } from "@/components/ui/menu";
import { href } from "@/lib/model/links";
import type { Project } from "@/lib/model/project";
import { useSection } from "./nav";
import { useProject } from "./viewer";

export type ProjectName = Pick<Project, "slug" | "name">;

export function ProjectSwitcher({ projects }: { projects: ProjectName[] }): ReactNode {
  const [current, section] = [useProject(), useSection()];
  const name = projects.find(({ slug }) => slug === current)?.name ?? current;
  return (
    <Menu
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Project: ${name}`} className="min-w-0 shrink!">
          <span className="max-w-40 truncate text-ink">{name}</span>
          <ChevronsUpDown />
        </Button>
      }
    >
      <MenuLabel>Projects</MenuLabel>
      {projects.map(({ slug, name }) => (
        <MenuLink key={slug} href={href(section, slug)} current={slug === current}>
          {name}
        </MenuLink>
      ))}
    </Menu>
  );
}
