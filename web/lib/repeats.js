// A press often puts another button where the first one was. A double click or a held key must not press that too.

/** Touch screens do not count taps, so a second one this soon and this near is taken for a double tap. */
const DOUBLE_TAP = { milliseconds: 300, pixels: 8 };

let last = { time: -Infinity, x: 0, y: 0 };

/** @param {Event} event */
const isOnButton = ({ target }) => target instanceof Element && target.closest("button, .button") !== null;

/** @param {MouseEvent} event */
function ignoreSecondClick(event) {
  // Keys and scripts click with no count.
  if (!event.detail || !isOnButton(event)) return;
  const isNear = Math.hypot(event.screenX - last.x, event.screenY - last.y) <= DOUBLE_TAP.pixels;
  const isRepeat = event.detail > 1 || (isNear && event.timeStamp - last.time < DOUBLE_TAP.milliseconds);
  last = { time: event.timeStamp, x: event.screenX, y: event.screenY };
  if (!isRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {KeyboardEvent} event */
function ignoreHeldEnter(event) {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

export function ignoreRepeatedPresses() {
  addEventListener("click", ignoreSecondClick, { capture: true });
  addEventListener("keydown", ignoreHeldEnter, { capture: true });
}
