"use client";

import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { useApiForm } from "./use-api-form";

interface ActionButtonProps extends Omit<ButtonProps, "onClick"> {
  method: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  icon?: ReactNode;
  /** It has been done: it keeps its place and the focus, and does nothing. */
  spent?: boolean;
}

/** A change that takes one click and is easy to undo. */
export function ActionButton({ method, path, body, icon, spent, children, ...button }: ActionButtonProps): ReactNode {
  const action = useApiForm({ method, path });
  return (
    <>
      <Button aria-busy={action.pending} aria-disabled={spent} onClick={() => spent || action.send(body)} {...button}>
        {action.pending && icon ? <LoaderCircle className="motion-safe:animate-spin" /> : icon}
        {children}
      </Button>
      {action.error && (
        <span role="alert" className="max-w-60 whitespace-normal text-danger text-xs">
          {action.error}
        </span>
      )}
    </>
  );
}
