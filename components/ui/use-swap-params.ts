import { usePathname, useRouter, useSearchParams } from "next/navigation";

/** Swaps some keys of the page's query string for new ones, and stays where the reader has scrolled to. */
export function useSwapParams(): (keys: string[], values: URLSearchParams) => void {
  const [router, path, current] = [useRouter(), usePathname(), useSearchParams()];
  return (keys, values) => {
    const query = new URLSearchParams([...[...current].filter(([key]) => !keys.includes(key)), ...values]);
    router.push(`${path}?${query}`, { scroll: false });
  };
}
