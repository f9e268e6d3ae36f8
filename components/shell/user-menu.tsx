"use client";

import { LogOut, UserRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Avatar } from "@/components/access/avatar";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLink } from "@/components/ui/menu";
import { href } from "@/lib/model/links";
import { useProject } from "./viewer";

export function UserMenu({ name, email }: { name: string; email: string }): ReactNode {
  const [failed, setFailed] = useState(false);

  async function signOut(): Promise<void> {
    const response = await fetch("/api/auth/sign-out", { method: "POST" }).catch(() => null);
    if (response?.ok || response?.status === 401) location.assign("/sign-in");
    else setFailed(true);
  }

  return (
    <>
      {failed && (
        <p role="alert" className="text-danger text-xs">
          Could not sign out
        </p>
      )}
      <Menu
        align="end"
        trigger={
          <Button variant="ghost" size="icon" aria-label={`Account: ${name}`}>
            <Avatar name={name} />
          </Button>
        }
      >
        <div className="mb-1 max-w-64 border-b px-2 pt-1.5 pb-2">
          <div className="truncate font-medium">{name}</div>
          <div className="truncate text-faint text-xs">{email}</div>
        </div>
        <MenuLink href={href("/account", useProject())}>
          <UserRound />
          Account
        </MenuLink>
        <MenuItem onClick={signOut}>
          <LogOut />
          Sign out
        </MenuItem>
      </Menu>
    </>
  );
}
