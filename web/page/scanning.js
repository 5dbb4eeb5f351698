// One switch: rows light up in turn, a press picks one, and a second press picks a key in it.
import { box } from "./dom.js";
import { onSettings, settings } from "./settings.js";

const PASSES = 2; // over a row that may have been picked by mistake
const FIRST_STEP = 1.5; // the first item stays longer, since the eye has yet to find it
const OTHER_CONTROLS = "dialog, header, footer, details, .banner";
const board = box("board");
/** @type {HTMLElement | null} */
let row = null;
/** @type {HTMLElement | undefined} */
let lit;
let steps = 0;
let timer = 0;

const isScanning = () => settings.access === "switch" && !document.querySelector("dialog[open]");

/** @returns {HTMLElement[]} */
function items() {
  const selector = row ? "button:enabled" : ".board-row:has(button:enabled)";
  return [...(row ?? board).querySelectorAll(selector)].filter(
    (each) => each instanceof HTMLElement,
  );
}

function light() {
  clearTimeout(timer);
  lit?.classList.remove("lit");
  if (settings.access !== "switch") return;
  if (row && (!row.isConnected || steps >= PASSES * items().length)) [row, steps] = [null, 0];
  const all = items();
  lit = all[steps % all.length];
  if (isScanning()) {
    lit?.classList.add("lit");
    if (!document.activeElement?.closest(OTHER_CONTROLS)) lit?.scrollIntoView({ block: "nearest" });
  }
  const wait = 1000 * Number(settings.scanSeconds) * (steps ? 1 : FIRST_STEP);
  timer = setTimeout(() => (steps++, light()), wait);
}

function press() {
  if (row) lit?.click();
  [row, steps] = [row ? null : (lit ?? null), 0];
  light();
}

/** Switches act as a key or as a mouse button. Menus stay usable for whoever helps. @param {Event} event */
const isSwitch = (event) =>
  event.isTrusted &&
  isScanning() &&
  !(/** @type {Element} */ (event.target).closest?.(OTHER_CONTROLS));

export function setUpScanning() {
  /** @param {Event} event @param {boolean} isPress */
  const take = (event, isPress) => {
    if (!isSwitch(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isPress) press();
  };
  const first = { capture: true };
  addEventListener(
    "keydown",
    (event) => [" ", "Enter"].includes(event.key) && take(event, !event.repeat),
    first,
  );
  addEventListener("pointerdown", (event) => take(event, true), first);
  addEventListener("click", (event) => take(event, false), first);
  const restart = () => {
    [row, steps] = [null, 0];
    light();
  };
  onSettings(restart);
  addEventListener("close", restart, first);
}
