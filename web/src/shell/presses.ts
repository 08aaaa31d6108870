// What a press does to the page can move things under the pointer, or take the focused control away.

/** Presses closer together than this are a double click on most systems. */
const DOUBLE_CLICK_MILLISECONDS = 500;
/** Where a second press means something of its own. */
const REPEATABLE = ".screen, input, label, .repeats";

/** The second press of a double click would land on whatever the first one brought there. */
export function ignoreDoubleClicks(): void {
  let [takenAt, isSecond] = [Number.NEGATIVE_INFINITY, false];
  function press(event: MouseEvent): void {
    if (event.type === "mousedown") {
      const isSoon = event.timeStamp - takenAt < DOUBLE_CLICK_MILLISECONDS;
      isSecond = event.detail > 1 && (isSoon || event.detail === 2);
      if (!isSecond) takenAt = event.timeStamp;
    }
    if (!isSecond || event.detail === 0 || (event.target as Element).closest(REPEATABLE)) return;
    event.stopPropagation();
    // A `mousedown` is left to select a word.
    if (event.type === "click") event.preventDefault();
  }
  for (const type of ["mousedown", "click"] as const) addEventListener(type, press, true);
}

/** When the focused control goes, the focus moves to what held it, and not to the top of the page. */
export function keepFocus(): void {
  let path: EventTarget[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath();
  });
  const isUsable = (each: EventTarget): each is HTMLElement =>
    each instanceof HTMLElement && each.isConnected && !each.matches(":disabled");
  const observer = new MutationObserver(() => {
    const [lost] = path;
    if (!lost || isUsable(lost) || ![document.body, lost].includes(document.activeElement ?? lost))
      return;
    const holder = path.filter(isUsable).find((each) => each.matches(".panel, dialog, main"));
    holder?.setAttribute("tabindex", "-1");
    holder?.focus({ preventScroll: true });
  });
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled"],
  });
}
