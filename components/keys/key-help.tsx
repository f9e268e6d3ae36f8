"use client";

import { Keyboard } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { savePreference } from "@/components/shell/preferences";
import { useViewer } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Key } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/input";
import { KEY_TABLE } from "./key-table";
import { useKeys } from "./use-keys";

const KEY_CAPS: Record<string, string> = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};
const BINDINGS = Object.values(KEY_TABLE);
const GROUPS = [...new Set(BINDINGS.map(({ group }) => group))];

export function KeyHelp(): ReactNode {
  const router = useRouter();
  const { letterKeys } = useViewer();
  const [open, setOpen] = useState(false);
  useKeys({ help: () => setOpen(true) });

  function allowLetterKeys(allowed: boolean): void {
    savePreference("letter_keys", allowed ? "on" : "off");
    router.refresh();
  }

  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Arrow keys move in the list or the waterfall, whichever has focus."
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button variant="ghost" size="icon" aria-label="Keyboard shortcuts" className="max-md:hidden">
          <Keyboard />
        </Button>
      }
    >
      {GROUPS.map((group) => (
        <section key={group} className="mb-4">
          <h3 className="mb-1 font-medium text-faint text-xs">{group}</h3>
          <dl>
            {BINDINGS.filter((binding) => binding.group === group).map(({ keys, label }) => (
              <div key={label} className="flex h-7 items-center justify-between">
                <dt>{label}</dt>
                <dd className="flex gap-1">
                  {keys.map((key) => (
                    <Key key={key}>{KEY_CAPS[key] ?? key}</Key>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
      <Checkbox
        className="border-t pt-3"
        defaultChecked={letterKeys}
        onChange={(event) => allowLetterKeys(event.target.checked)}
      >
        Use single-character shortcuts
      </Checkbox>
    </Dialog>
  );
}
