// The letter board: everything needed to write, correct and speak without a keyboard.
import { actions } from "./actions.js";
import { box, button, keepFocus, make, rove } from "./dom.js";
import { onSettings, settings } from "./settings.js";
import { editor, engine, onSuggestions, suggester } from "./writing.js";

const A_ROW = 9;
const MOST_PHRASES = 24;
const MARKS = [...`.,?!'-:"@`, ..."0123456789", ..."()/&%$£€+=#*;_"];
const board = box("board");
let isCapital = false;

/** @param {string} label @param {HTMLButtonElement[]} keys */
function row(label, keys) {
  for (const key of keys) key.tabIndex = key === keys[0] ? 0 : -1;
  const made = make("div", { className: "board-row", role: "toolbar", ariaLabel: label }, ...keys);
  rove(made);
  return made;
}

/** @param {string} label @param {HTMLButtonElement[]} keys @param {number} width */
function rows(label, keys, width) {
  const starts = keys.map((_, place) => place).filter((place) => place % width === 0);
  return starts.map((start, n) => row(`${label} ${n + 1}`, keys.slice(start, start + width)));
}

const capital = button("Shift", () => shift(!isCapital));
const words = Array.from({ length: 8 }, (_, rank) => button("", () => suggester.accept(rank)));
const [letters, phrases] = [make("div", {}), make("div", {})];

/** @param {boolean} isOn */
function shift(isOn) {
  isCapital = isOn;
  capital.ariaPressed = String(isOn);
  letters.classList.toggle("capitals", isOn);
}

/** @param {string} letter */
function typeLetter(letter) {
  suggester.type(isCapital ? letter.toUpperCase() : letter);
  shift(false);
}

/** @param {string[]} alphabet */
function showLetters(alphabet) {
  if (letters.textContent === alphabet.join("")) return;
  letters.replaceChildren(
    ...rows(
      "Letters",
      alphabet.map((each) => button(each, () => typeLetter(each))),
      A_ROW,
    ),
  );
}

/** @param {string[]} saved */
function showPhrases(saved) {
  if (phrases.textContent === saved.join("")) return;
  const spaced = () =>
    /\S$/.test(editor.value.slice(0, editor.selectionStart).slice(-1)) ? " " : "";
  const keys = saved.map((phrase) => button(phrase, () => suggester.type(`${spaced()}${phrase} `)));
  phrases.replaceChildren(...rows("Saved phrases", keys, 3));
}

/** The model knows its language's letters. English ones serve until it has loaded. */
async function fill() {
  if (board.hidden || !suggester.engine) return;
  const [alphabet, saved] = await Promise.all([
    engine().call("alphabet"),
    engine().call("phrases"),
  ]);
  showLetters(alphabet.sort(new Intl.Collator().compare));
  showPhrases(saved.slice(0, MOST_PHRASES));
}

/** @param {import("../foreword.js").Suggestion[]} suggestions */
function showWords(suggestions) {
  for (const [rank, key] of words.entries()) {
    key.textContent = suggestions[rank]?.word ?? "";
    key.disabled = !suggestions[rank];
    key.ariaLabel = key.disabled ? "No suggestion" : null;
  }
}

export function setUpBoard() {
  keepFocus(board);
  board.append(
    row("Suggestions", words),
    row("Editing", [
      button("Space", () => suggester.type(" ")),
      button("Delete letter", actions.deleteLetter),
      button("Delete word", actions.deleteWord),
      button("Undo", actions.undo),
      capital,
      button("Speak", actions.speak),
    ]),
    letters,
    phrases,
    ...rows(
      "Marks and digits",
      MARKS.map((mark) => button(mark, () => suggester.type(mark))),
      11,
    ),
    row("More", [
      button("New line", () => suggester.type("\n")),
      button("Word left", actions.wordLeft),
      button("Word right", actions.wordRight),
      button("Copy", actions.copy),
      button("Clear", actions.clear),
    ]),
  );
  shift(false);
  showWords([]);
  showLetters([..."abcdefghijklmnopqrstuvwxyz"]);
  onSuggestions(({ suggestions }) => showWords(suggestions));
  const refill = () => fill().catch(() => {});
  suggester.addEventListener("foreword-change", refill);
  onSettings(() => {
    board.hidden = settings.access === "direct";
    editor.inputMode = board.hidden ? "text" : "none";
    refill();
  });
}
