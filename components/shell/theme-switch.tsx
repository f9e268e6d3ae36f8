"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { savePreference, THEMES, type Theme } from "./preferences";

const CHOICES: Record<Theme, { label: string; icon: ReactNode }> = {
  system: { label: "System", icon: <Monitor /> },
  light: { label: "Light", icon: <Sun /> },
  dark: { label: "Dark", icon: <Moon /> },
};

export function ThemeSwitch({ initial }: { initial: Theme }): ReactNode {
  const [current, setCurrent] = useState(initial);

  function choose(theme: Theme): void {
    setCurrent(theme);
    savePreference("theme", theme);
    document.documentElement.dataset.theme = theme;
  }

  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" size="icon" aria-label={`Theme: ${CHOICES[current].label}`}>
          {CHOICES[current].icon}
        </Button>
      }
    >
      {THEMES.map((theme) => (
        <MenuItem key={theme} current={theme === current} onClick={() => choose(theme)}>
          {CHOICES[theme].icon}
          {CHOICES[theme].label}
        </MenuItem>
      ))}
    </Menu>
  );
}
