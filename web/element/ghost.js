// Ghost text: a see-through copy of the field lies over it, with the suggestion at the caret.
import { lastPoints } from "./field.js";

const LONGEST_COPY = 12_000; // laying out more than this would slow typing
const COPIED = `font-family font-size font-weight font-style line-height letter-spacing word-spacing
  text-align text-indent tab-size direction unicode-bidi padding-top padding-right padding-bottom
  padding-left`.split(/\s+/);

export class Ghost {
  #frame = Object.assign(document.createElement("div"), { className: "ghost", hidden: true });
  #sheet = this.#frame.appendChild(document.createElement("div"));
  #before = this.#sheet.appendChild(document.createElement("span"));
  #text = this.#sheet.appendChild(document.createElement("ins"));
  /** @type {{edit: import("../foreword.js").Edit, field: HTMLTextAreaElement, isTail: boolean} | null} */
  #shown = null;

  /** @param {ShadowRoot} root */
  constructor(root) {
    this.#frame.setAttribute("aria-hidden", "true");
    this.#text.part.add("ghost");
    root.append(this.#frame);
  }

  get edit() {
    return this.#shown?.edit ?? null;
  }

  /**
   * Shown only at the end of a line, where it hides nothing.
   * @param {HTMLTextAreaElement} field
   * @param {import("./field.js").Caret} caret
   * @param {import("../foreword.js").Edit} edit
   */
  show(field, caret, edit) {
    const isTail = caret.start > LONGEST_COPY;
    const begin = isTail ? field.value.lastIndexOf("\n", caret.start - 1) + 1 : 0;
    const hasRoom = isTail ? caret.after === "" : /^ *(\n|$)/.test(caret.after);
    if (
      !hasRoom ||
      !caret.start ||
      caret.start !== caret.end ||
      caret.start - begin > LONGEST_COPY
    ) {
      return this.hide();
    }
    const typed = lastPoints(caret.before, edit.delete_left);
    const text = edit.insert.trimEnd();
    const carriesOn = text.toLowerCase().startsWith(typed.toLowerCase());
    // The line may break after the typed letters, so they wrap exactly as they do in the field.
    this.#before.textContent = `${field.value.slice(begin, caret.start)}\u200b`;
    this.#text.textContent = carriesOn ? text.slice(typed.length) : ` → ${text}`;
    this.#shown = { edit, field, isTail };
    this.#frame.hidden = false;
    this.place();
  }

  hide() {
    this.#shown = null;
    this.#frame.hidden = true;
  }

  place() {
    if (!this.#shown) return;
    const { field, isTail } = this.#shown;
    const style = getComputedStyle(field);
    for (const name of COPIED) this.#sheet.style.setProperty(name, style.getPropertyValue(name));
    const frame = this.#frame.style;
    Object.assign(frame, {
      width: `${field.clientWidth}px`,
      height: `${field.clientHeight}px`,
      translate: "",
    });
    const [wanted, found] = [field.getBoundingClientRect(), this.#frame.getBoundingClientRect()];
    const left = wanted.left + field.clientLeft - found.left;
    frame.translate = `${left}px ${wanted.top + field.clientTop - found.top}px`;
    const line = parseFloat(style.lineHeight) || 1;
    const copied = Math.ceil(this.#before.offsetHeight / line) * line;
    const padding = parseFloat(style.paddingTop) + parseFloat(style.paddingBottom);
    const skipped = isTail ? field.scrollHeight - padding - copied : 0;
    this.#sheet.style.translate = `0 ${skipped - field.scrollTop}px`;
  }
}
