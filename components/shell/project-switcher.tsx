"use client";

import { ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Menu, MenuLabel, MenuLink } from "@/components/ui/menu";
import { href } from "@/lib/model/links";
import { useCarriedScope } from "./carried-scope";
import { useSection } from "./nav";
import { entryOf } from "./nav-entries";
import { useOpenProjects } from "./open-projects";
import { ProjectLabel, slugIfNamesake } from "./project-label";

export interface DemoState {
  /** The demo's slug, if the viewer can open it. */
  demo?: string;
  canLoadDemo: boolean;
}

export function ProjectSwitcher({ demo, canLoadDemo }: DemoState): ReactNode {
  const [{ projects, current }, entry, { time }] = [useOpenProjects(), entryOf(useSection()), useCarriedScope()];
  if (projects.length === 0) return null;
  const [path, kept] = [entry?.path ?? "/", !entry || entry.scoped ? { time } : {}];
  const label = current && `Project: ${[current.name, slugIfNamesake(current, projects)].filter(Boolean).join(", ")}`;
  return (
    <>
      <span aria-hidden="true" className="ml-2 h-4 w-px shrink-0 rotate-18 bg-line-strong" />
      <Menu
        trigger={
          <Button variant="ghost" size="sm" aria-label={label} className="min-w-0 shrink!">
            {current ? (
              <span className="min-w-0 max-w-48 text-ink md:max-lg:max-w-24 xl:max-w-64">
                <ProjectLabel project={current} among={projects} />
              </span>
            ) : (
              <span className="truncate">Choose a project</span>
            )}
            <ChevronsUpDown />
          </Button>
        }
      >
        <MenuLabel>Projects</MenuLabel>
        {projects.map((project) => (
          <MenuLink key={project.slug} href={href(path, project.slug, kept)} current={project === current}>
            <ProjectLabel project={project} among={projects} />
          </MenuLink>
        ))}
        {!demo && canLoadDemo && current && <MenuLink href={href("/demo", current.slug)}>Try the demo</MenuLink>}
      </Menu>
      {demo && current?.slug === demo && (
        <Link
          href={href("/demo", demo)}
          className="shrink-0 rounded-full border px-2 py-0.5 text-muted text-xs hover:text-ink md:max-lg:hidden"
        >
          Generated data{canLoadDemo && <span className="max-xl:hidden"> · Remove</span>}
        </Link>
      )}
    </>
  );
}
