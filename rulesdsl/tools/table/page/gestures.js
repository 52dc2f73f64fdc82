// Makes pointers safe: a double click counts once, and a long press reads without clicking.

const DOUBLE_MS = 400;
const LONG_MS = 450;
const NEAR_PIXELS = 16;

/** @param {MouseEvent} one @param {MouseEvent} other */
const isNear = (one, other) =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) < NEAR_PIXELS;

/**
 * @param {(target: Element) => boolean} hold Says whether there was something to read.
 * @param {AbortSignal} signal
 */
export function watchPointers(hold, signal) {
  /** @type {MouseEvent | null} */
  let lastClick = null;
  /** @type {PointerEvent | null} */
  let down = null;
  let timer = 0;
  let wasHeld = false;
  /** @template {keyof WindowEventMap} Name @param {Name} name @param {(event: WindowEventMap[Name]) => void} listener */
  const on = (name, listener) => addEventListener(name, listener, { signal, capture: true });

  on("pointerdown", (event) => {
    down = event;
    wasHeld = false;
    clearTimeout(timer);
    timer = setTimeout(() => {
      wasHeld =
        event.pointerType !== "mouse" && event.target instanceof Element && hold(event.target);
    }, LONG_MS);
  });
  on("pointermove", (event) => down && !isNear(down, event) && clearTimeout(timer));
  on("pointerup", () => clearTimeout(timer));
  on("pointercancel", () => clearTimeout(timer));
  on("contextmenu", (event) => {
    wasHeld ||= event.target instanceof Element && hold(event.target);
    if (wasHeld) event.preventDefault();
  });
  on("click", (event) => {
    if (!event.detail) return; // A key has pressed it.
    // The second click would land on whatever the first has brought up.
    const isSecond =
      lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_MS && isNear(lastClick, event);
    if (
      wasHeld ||
      (isSecond &&
        event.target instanceof Element &&
        event.target.closest(".move, .readable, .curtain"))
    ) {
      event.stopPropagation();
      event.preventDefault();
    } else lastClick = event;
  });
}
