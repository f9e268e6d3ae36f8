import type { Locator } from "@playwright/test";

/** The characters of an element that no ancestor clips and no ellipsis hides. */
export function legibleText(locator: Locator): Promise<string> {
  return locator.evaluate((root) => {
    function isClipped(box: DOMRect, from: Element | null): boolean {
      for (let element = from; element; element = element.parentElement) {
        if (getComputedStyle(element).overflowX === "visible") continue;
        const { left, right } = element.getBoundingClientRect();
        if (box.left < left - 1 || box.right > right + 1) return true;
      }
      return box.right > window.innerWidth;
    }
    const [texts, range] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), document.createRange()];
    let legible = "";
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      for (const [index, character] of (node.textContent ?? "").split("").entries()) {
        range.setStart(node, index);
        range.setEnd(node, index + 1);
        if (!isClipped(range.getBoundingClientRect(), node.parentElement)) legible += character;
      }
    }
    return legible;
  });
}
