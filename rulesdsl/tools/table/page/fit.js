// Sizes the table to a wide window. During a game it only shrinks, so that it does not jump about.

const LARGEST = 1.3;
const STEP = 0.95;
const SMALLEST_PIXELS = 11;

/** With `afresh`, it starts from the largest size. A narrow window scrolls instead. */
export function fit(page, afresh) {
  const [header, board, dock] = ["header", ".board", ".dock"].map((part) => page.querySelector(part));
  const set = (scale) => board.style.setProperty("--fit", scale);
  if (!matchMedia("(min-width: 1001px)").matches) return;
  let scale = (!afresh && Number(board.style.getPropertyValue("--fit"))) || LARGEST;
  set(scale);
  // An alert or a long list of moves takes room only for a moment, so neither counts.
  const room = innerHeight - header.offsetHeight - parseFloat(getComputedStyle(dock).minHeight);
  const canShrink = () => parseFloat(getComputedStyle(board).fontSize) * STEP >= SMALLEST_PIXELS;
  // Not the board's `scrollHeight`, which counts things in motion.
  const edge = (part, side) => part?.getBoundingClientRect()[side] ?? 0;
  const padding = () => 2 * parseFloat(getComputedStyle(board).paddingTop);
  const needed = () => edge(board.lastChild, "bottom") - edge(board.firstChild, "top") + padding();
  while (needed() > Math.max(room, board.clientHeight) + 1 && canShrink()) set((scale *= STEP));
}
