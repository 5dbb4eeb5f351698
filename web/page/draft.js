// Saves the text as it is typed. Each tab has a draft of its own, so no tab overwrites another's.
import { replace } from "../element/field.js";
import { readAll, remove, SCOPE, write } from "../element/store.js";
import { box, button, make, say } from "./dom.js";
import { onSettings, settings } from "./settings.js";
import { editor, suggester } from "./writing.js";

/** @typedef {{version: number, key: string, text: string, caret: number, saved: number, learning: typeof suggester.learner.state}} Draft */

const PREFIX = "draft ";
const TAB = `${SCOPE} draft`;
const CHARACTERS_A_MS = 1000; // a long text is saved less often, and at least every two seconds
let key = PREFIX + Date.now() + Math.random();
let isRestored = false;
let isUnsaved = false;
let timer = 0;

/** Hold a draft for as long as this tab lives. @param {string} name @returns {Promise<boolean>} */
function claim(name) {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(true);
    // A tab that is reloading may take a moment to let go.
    const options = { signal: AbortSignal.timeout(400) };
    const hold = () => new Promise(() => resolve(true));
    navigator.locks.request(`${SCOPE} ${name}`, options, hold).catch(() => resolve(false));
  });
}

/** @returns {Promise<Draft[]>} newest first */
const drafts = async () => (await readAll(PREFIX)).sort((a, b) => b.saved - a.saved);

/** Resolves to whether the text is safe. */
export async function saveDraft() {
  clearTimeout(timer);
  timer = 0;
  if (!isUnsaved || !isRestored || settings.private) return !isUnsaved;
  isUnsaved = false;
  const [text, learning] = [editor.value, suggester.learner.state];
  const draft = {
    version: 1,
    key,
    text,
    caret: editor.selectionStart,
    saved: Date.now(),
    learning,
  };
  try {
    await (text || learning.waiting.some(Boolean) ? write(key, draft) : remove(key));
    sessionStorage.setItem(TAB, key);
    box("unsaved").hidden = true;
  } catch {
    isUnsaved = true;
    box("unsaved").hidden = false;
  }
  return !isUnsaved;
}

function noteChange() {
  isUnsaved = true;
  const delay = Math.min(editor.textLength / CHARACTERS_A_MS, 2000);
  if (delay < 20) saveDraft();
  else timer ||= setTimeout(saveDraft, delay);
}

async function restore() {
  const [all, mine] = [await drafts(), sessionStorage.getItem(TAB)];
  // A tab that was left empty stays empty.
  const draft = mine ? all.find((each) => each.key === mine) : all[0];
  if (!draft) return;
  if (await claim(draft.key)) {
    key = draft.key;
    const { counted, waiting } = draft.learning;
    suggester.learner.state = {
      counted,
      waiting: [...waiting, ...suggester.learner.state.waiting],
    };
  }
  const early = editor.value; // typed before storage answered
  editor.value = draft.text + (early && /\S$/.test(draft.text) ? " " : "") + early;
  if (!early) editor.setSelectionRange(draft.caret, draft.caret);
  suggester.refresh();
}

export async function listOtherDrafts() {
  const others = settings.private ? [] : await drafts().catch(() => []);
  const items = others
    .filter((draft) => draft.key !== key && draft.text)
    .map((draft) => {
      const start = draft.text.slice(0, 60);
      const add = () => {
        replace(
          editor,
          editor.textLength,
          editor.textLength,
          (editor.value ? "\n\n" : "") + draft.text,
        );
        noteChange();
        say("That draft is now at the end of your text.");
      };
      const discard = () => remove(draft.key).then(listOtherDrafts);
      const buttons = [
        button("Add", add, `Add draft: ${start}`),
        button("Delete", discard, `Delete draft: ${start}`),
      ];
      return make("li", {}, make("bdi", {}, start), ...buttons);
    });
  box("drafts").replaceChildren(...items);
  box("other-drafts").hidden = !items.length;
}

export async function setUpDraft() {
  editor.addEventListener("input", noteChange);
  suggester.learner.onChange = noteChange;
  addEventListener("pagehide", saveDraft);
  document.addEventListener("visibilitychange", () => (saveDraft(), listOtherDrafts()));
  const fresh = key;
  if (!settings.private) await restore().catch(() => (box("unsaved").hidden = false));
  if (key === fresh) await claim(key);
  isRestored = true;
  onSettings(saveDraft);
  listOtherDrafts();
}
