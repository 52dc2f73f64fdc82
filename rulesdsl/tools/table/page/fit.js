// Sizes the table to a wide window. During a game it only shrinks, so that it does not jump about.

import { isNarrow } from "./dom.js";
import { arrangeMaps } from "./map.js";

const LARGEST = 1.25;
const STEP = 0.95;
const SMALLEST_PIXELS = 12;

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
}
