// A double click, a double tap or a held key is one action, whatever has come under it meanwhile.

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 20;

/** @param {string} repeatable What may be pressed again and again, as a selector. */
export function ignoreRepeats(repeatable) {
  let [last, isTouch] = [{ timeStamp: -Infinity, screenX: 0, screenY: 0 }, false];

  /** @param {Event} event @param {boolean} isRepeat */
  function drop(event, isRepeat) {
    if (!isRepeat || !event.target.closest("button") || event.target.closest(repeatable)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("pointerdown", ({ pointerType }) => { isTouch = pointerType === "touch"; }, true);
  addEventListener("click", (event) => {
    // Not every phone counts taps. A click by the keyboard has a count of 0.
    const isNear = Math.hypot(event.screenX - last.screenX, event.screenY - last.screenY) < FINGER_PX;
    const isSecondTap = isTouch && event.detail > 0 && isNear && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
    drop(event, event.detail > 1 || isSecondTap);
    last = event;
  }, true);
  addEventListener("keydown", (event) => drop(event, event.repeat && ["Enter", " "].includes(event.key)), true);
}
