// Small helpers for the page's own elements.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const box = (id) => byId(id, HTMLElement);

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  box(id).addEventListener("click", () => attempt(action));
}

/**
 * Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} action @param {string | null} ariaLabel */
export const button = (label, action, ariaLabel = null) =>
  make("button", { type: "button", ariaLabel, onclick: () => attempt(action) }, label);

/** Tell the writer, inside the open dialog if there is one. @param {string} message */
export function say(message) {
  const place = document.querySelector("dialog[open] .notice") ?? box("notice");
  place.textContent = message;
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    say(/** @type {Error} */ (error).message);
  }
}

/** @param {string} id @param {(file: File) => Promise<void>} action */
export function onFiles(id, action) {
  const input = byId(id, HTMLInputElement);
  input.addEventListener("change", async () => {
    for (const file of [...(input.files ?? [])]) await attempt(() => action(file));
    input.value = "";
  });
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Clicks here leave the focus in the editor. @param {HTMLElement} area */
export function keepFocus(area) {
  area.addEventListener("mousedown", (event) => event.preventDefault());
}

/** One stop for Tab, with the arrow keys to move among the buttons. @param {HTMLElement} group */
export function rove(group) {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll("button")].filter(
      (each) => !each.disabled && !each.hidden,
    );
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const place = buttons.findIndex((each) => each === document.activeElement);
    if (!step || place < 0) return;
    event.preventDefault();
    buttons.at((place + step) % buttons.length)?.focus();
  });
}
