import type { ReactNode } from "react";
import type { ProjectName } from "@/lib/model/project";
import { HomeLink, Nav } from "./nav";
import { OpenProjects } from "./open-projects";
import { OwnProjectNote } from "./own-project-note";
import { type DemoState, ProjectSwitcher } from "./project-switcher";
import { readPreferences } from "./read-preferences";
import { ThemeSwitch } from "./theme-switch";

interface ShellProps extends DemoState {
  projects: ProjectName[];
  /** Sits at the far end of the top bar, such as an account menu. */
  end?: ReactNode;
  children: ReactNode;
}

export async function Shell({ projects, end, children, ...demoState }: ShellProps): Promise<ReactNode> {
  const { theme } = await readPreferences();
  return (
    <OpenProjects projects={projects}>
      <a href="#main" className="popup fixed top-2 left-2 z-40 not-focus:sr-only px-3 py-1.5">
        Skip to content
      </a>
      <header className="top-0 z-20 border-b bg-canvas px-4 md:sticky md:h-12">
        <div className="grid h-full grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 md:grid-cols-[auto_minmax(0,1fr)_auto]">
          <div className="flex h-11.5 items-center gap-1.5">
            <HomeLink />
            <ProjectSwitcher {...demoState} />
          </div>
          <Nav className="max-md:order-last max-md:col-span-2 max-md:-mx-4 max-md:px-3 max-md:pb-1.5" />
          <div className="-col-end-1 flex items-center justify-end gap-1">
            <ThemeSwitch initial={theme} />
            {end}
          </div>
        </div>
      </header>
      <main id="main">{children}</main>
      <OwnProjectNote />
    </OpenProjects>
  );
}
