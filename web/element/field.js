// Reading and editing a text field. Edits go through the browser, so that undo and events work.

/** @typedef {import("../foreword.js").Edit} Edit */
/** @typedef {HTMLTextAreaElement | HTMLInputElement} Field */
/** @typedef {{before: string, after: string, start: number, end: number}} Caret */

// Twice what Python looks at, since a code point may take two units.
const BEFORE = 6500;
const AFTER = 2100;
const SECRET_PURPOSES = /password|one-time-code|cc-/;

/** @param {Element | null} element @returns {element is Field} */
export function isReadable(element) {
  if (element instanceof HTMLTextAreaElement) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  return ["text", "search"].includes(element.type) && !SECRET_PURPOSES.test(element.autocomplete);
}

/** @param {Field} field @returns {Caret} */
export function readCaret(field) {
  const [text, start, end] = [field.value, field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const before = text.slice(Math.max(start - BEFORE, 0), start);
  return { before, after: text.slice(end, end + AFTER), start, end };
}

/** @param {Caret | null} a @param {Caret | null} b */
export const sameCaret = (a, b) =>
  !!a &&
  !!b &&
  a.start === b.start &&
  a.end === b.end &&
  a.before === b.before &&
  a.after === b.after;

/** @param {string} text @param {number} points */
export const lastPoints = (text, points) =>
  points ? [...text.slice(-2 * points)].slice(-points).join("") : "";

/** @param {Field} field @param {number} start @param {number} end @param {string} text */
export function replace(field, start, end, text) {
  if (field.readOnly || field.disabled || (start === end && !text)) return;
  field.focus({ preventScroll: true });
  field.setSelectionRange(start, end);
  // Deprecated, but it has no successor that keeps the undo history.
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(
      new InputEvent("input", { bubbles: true, inputType: "insertText", data: text }),
    );
  }
}

/**
 * Apply an edit that was made for `then`. If typing has gone on since, the same word goes in.
 * @param {Field} field @param {Edit} edit @param {Caret} then
 */
export function applyEdit(field, edit, then) {
  const now = readCaret(field);
  const typed = lastPoints(then.before, edit.delete_left);
  const wordStart = then.start - typed.length;
  const context = then.before.slice(0, then.before.length - typed.length).slice(-100);
  const since = field.value.slice(wordStart, now.start);
  const inSameWord =
    now.start >= wordStart && now.before.endsWith(context + since) && !/\s/.test(since);
  if (sameCaret(now, then) || (inSameWord && now.after === then.after)) {
    const right = [...now.after.slice(0, 2 * edit.delete_right)]
      .slice(0, edit.delete_right)
      .join("");
    replace(field, wordStart, now.end + right.length, edit.insert);
  } else {
    replace(
      field,
      now.start,
      now.end,
      (/\S$/.test(now.before) ? " " : "") + edit.insert.trimStart(),
    );
  }
}
