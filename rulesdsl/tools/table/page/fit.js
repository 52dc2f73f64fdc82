// Sizes the table to a wide window. During a game it only shrinks, so that it does not jump about.

import { all, isNarrow } from "./dom.js";
import { arrangeMaps } from "./map.js";

const LARGEST = 1.25;
const STEP = 0.95;
const SMALLEST_PIXELS = 12;
const NARROWEST = 0.7;
const CLIPPED = ".face > .name > span, .holds .name, .art .entry";

/** A word that is too long for its card is set in lighter type, then in narrower. @param {HTMLElement} board */
function squeeze(board) {
  /** @param {HTMLElement} node */
  const overflows = (node) => node.scrollWidth > node.clientWidth;
  for (const node of all(board, ".tight")) {
    node.classList.remove("tight");
    Object.assign(node.style, { width: "", maxWidth: "", scale: "" });
  }
  const tight = all(board, CLIPPED).filter(overflows);
  for (const node of tight) node.classList.add("tight");
  const sizes = tight.filter(overflows).map((node) => {
    const share = Math.max(NARROWEST, node.clientWidth / (node.scrollWidth + 1));
    return { node, width: `${node.clientWidth / share}px`, scale: `${share} 1` };
  });
  for (const { node, ...size } of sizes) Object.assign(node.style, size, { maxWidth: "none" });
}

/**
 * With `afresh`, it starts from the largest size. What still does not fit scrolls.
 * @param {HTMLElement} board @param {boolean} afresh
 */
export function fit(board, afresh) {
  let scale = (!afresh && Number(board.style.getPropertyValue("--fit"))) || LARGEST;
  const apply = () => {
    board.style.setProperty("--fit", `${scale}`);
    arrangeMaps(board);
  };
  const style = getComputedStyle(board);
  // Not the board's `scrollHeight`, which counts things in motion.
  const needed = () => {
    const [first, last] = [board.firstElementChild, board.lastElementChild].map((part) =>
      part?.getBoundingClientRect(),
    );
    return (last?.bottom ?? 0) - (first?.top ?? 0) + 2 * Number.parseFloat(style.paddingTop);
  };
  apply();
  while (
    !isNarrow() &&
    needed() > board.clientHeight + 1 &&
    Number.parseFloat(style.fontSize) > SMALLEST_PIXELS
  ) {
    scale *= STEP;
    apply();
  }
  squeeze(board);
}
