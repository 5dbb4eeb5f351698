// What the toolbar and the letter board can do to the text.
import { readCaret, replace } from "../element/field.js";
import { download, say } from "./dom.js";
import { speak } from "./speech.js";
import { editor, suggester } from "./writing.js";

/** The selection, or else everything. Sending a text off finishes its last sentence. */
function outgoing() {
  if (!editor.value) throw new Error("Write something first.");
  suggester.finish();
  return editor.value.slice(editor.selectionStart, editor.selectionEnd) || editor.value;
}

/** @param {RegExp} unit what to delete, at the end of the text before the caret */
function deleteBack(unit) {
  const { before, start, end } = readCaret(editor);
  const length = start === end ? (unit.exec(before.slice(-300))?.[0].length ?? 0) : 0;
  replace(editor, start - length, end, "");
}

/** @param {(caret: import("../element/field.js").Caret) => number} to */
function move(to) {
  const place = to(readCaret(editor));
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(place, place);
  suggester.refresh();
}

export const actions = {
  speak: () => speak(outgoing()),
  download: () => (outgoing(), download("foreword.txt", editor.value)),
  deleteLetter: () => deleteBack(/[^]\p{M}*$/u),
  deleteWord: () => deleteBack(/\S*\s*$/),
  wordLeft: () =>
    move(({ before, start }) => start - (/\S*\s*$/.exec(before.slice(-300))?.[0].length ?? 0)),
  wordRight: () => move(({ after, end }) => end + (/^\s*\S*/.exec(after)?.[0].length ?? 0)),

  async copy() {
    const text = outgoing();
    if (!navigator.clipboard) throw new Error("This browser allows copying only on a secure page.");
    await navigator.clipboard.writeText(text);
    say("Copied.");
  },

  async share() {
    await navigator.share({ text: outgoing() }).catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
  },

  async continue() {
    const caret = readCaret(editor);
    const edit = await suggester.ask("continue_sentence", caret);
    // These words are the model's, not the writer's, so they are not learned.
    if (edit) suggester.learner.ignoring(() => suggester.apply(edit, caret));
  },

  undo() {
    editor.focus({ preventScroll: true });
    document.execCommand("undo");
  },

  clear() {
    if (!editor.value) return;
    suggester.finish();
    replace(editor, 0, editor.textLength, "");
    say("Cleared. Undo brings the text back.");
  },
};
