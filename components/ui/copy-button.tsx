"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button, type ButtonProps } from "./button";

interface CopyButtonProps extends Pick<ButtonProps, "variant" | "size" | "className"> {
  /** A function is called at the click, for text that depends on the moment. */
  text: string | (() => string);
  label?: string;
  icon?: ReactNode;
}

const RESULTS = {
  copied: { icon: <Check className="text-success" />, message: "Copied" },
  refused: { icon: <X className="text-danger" />, message: "The browser refused to copy" },
};

/** Shows its label at any size but `icon`. */
export function CopyButton({
  text,
  label = "Copy",
  icon = <Copy />,
  size = "icon",
  ...style
}: CopyButtonProps): ReactNode {
  const [result, setResult] = useState<keyof typeof RESULTS | null>(null);

  useEffect(() => {
    if (!result) return;
    const timer = setTimeout(() => setResult(null), 1500);
    return () => clearTimeout(timer);
  }, [result]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : text());
      setResult("copied");
    } catch {
      setResult("refused");
    }
  }

  return (
    <Button variant="ghost" size={size} aria-label={label} title={label} onClick={copy} {...style}>
      {result ? RESULTS[result].icon : icon}
      {size !== "icon" && label}
      <span role="status" className="sr-only">
        {result && RESULTS[result].message}
      </span>
    </Button>
  );
}
