import { usePathname, useRouter, useSearchParams } from "next/navigation";

/** Swaps some keys of the page's query string for new ones, and stays where the reader has scrolled to. */
export function useSwapParams(history: "push" | "replace" = "push"): (keys: string[], values: URLSearchParams) => void {
  const [router, path, current] = [useRouter(), usePathname(), useSearchParams()];
  return (keys, values) => {
    const query = new URLSearchParams([...[...current].filter(([key]) => !keys.includes(key)), ...values]);
    router[history](`${path}?${query}`, { scroll: false });
  };
}
