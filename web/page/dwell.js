// Dwell: resting the pointer on a control clicks it. It must leave before it clicks again.
import { settings } from "./settings.js";

const CONTROLS = "button:enabled, summary, a[href], label:has([type=checkbox], [type=radio])";

export function setUpDwell() {
  /** @type {HTMLElement | undefined} */
  let target;
  /** @type {Animation | undefined} */
  let filling;
  let timer = 0;
  /** @param {HTMLElement | undefined} control */
  const restOn = (control) => {
    if (control === target) return;
    target = control;
    filling?.cancel();
    clearTimeout(timer);
    if (!control) return;
    const wait = 1000 * Number(settings.dwellSeconds);
    const boxShadow = [0, 4].map((depth) => `inset 0 -${depth}rem 0 rgb(110 130 255 / 40%)`);
    const steps = matchMedia("(prefers-reduced-motion)").matches ? "steps(1, start)" : "linear";
    filling = control.animate({ boxShadow }, { duration: wait, easing: steps });
    timer = setTimeout(() => control.click(), wait);
  };
  addEventListener("pointermove", (event) => {
    if (settings.access !== "dwell") return restOn(undefined);
    const path = event.composedPath().filter((each) => each instanceof HTMLElement);
    restOn(path.find((each) => each.matches(CONTROLS)));
  });
  addEventListener("pointerdown", () => (clearTimeout(timer), filling?.cancel()));
  document.documentElement.addEventListener("pointerleave", () => restOn(undefined));
}
