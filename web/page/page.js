// Starts the page, and shows the top word and the state of the load.
import { score } from "../element/strip.js";
import { actions } from "./actions.js";
import { setUpBoard } from "./board.js";
import { setUpCloud } from "./cloud.js";
import { attempt, box, byId, keepFocus, make, onClick, say } from "./dom.js";
import { setUpDraft } from "./draft.js";
import { setUpDwell } from "./dwell.js";
import { setUpModels } from "./models.js";
import { setUpMyWords } from "./my-words.js";
import { keepOffline, takeWaitingRelease } from "./offline.js";
import { setUpScanning } from "./scanning.js";
import { setUpSettings } from "./settings-form.js";
import { settings } from "./settings.js";
import { setUpSpeech, speak } from "./speech.js";
import { setUpWhy } from "./why.js";
import { editor, onSuggestions, suggester } from "./writing.js";

const LOADING = {
  loading: "Loading the predictor. You can type already.",
  improving: "Predicting, and loading the rest of the model.",
};
const topWord = byId("top-word", HTMLButtonElement);

function showStatus() {
  const { state, progress, message } = suggester.status;
  const isLoading = state === "loading" || state === "improving";
  document.documentElement.dataset.state = state;
  box("loading").hidden = !isLoading;
  box("loading-text").textContent = isLoading ? LOADING[state] : "";
  byId("progress", HTMLProgressElement).value = progress;
  box("problem").hidden = !message;
  box("problem-text").textContent = message;
  editor.lang = suggester.engine?.facts?.language ?? "en";
  if (state === "ready" && document.documentElement.dataset.offline !== "saving") keepOffline();
}

/** @param {import("./writing.js").Shown} shown */
function showTopWord({ suggestions: [best], sentence }) {
  topWord.textContent = best?.word ?? "";
  topWord.disabled = !best;
  topWord.ariaLabel = best ? null : "No suggestion";
  topWord.style.setProperty("--letters", String(Math.max(best?.word.length ?? 0, 1)));
  box("top-score").textContent = best ? `Score ${score(best.probability)} of 100` : "";
  const gap = best?.insert.startsWith(" ") ? " " : "";
  const tail = sentence.length > 70 ? `…${sentence.slice(-70).replace(/^\S*/, "")}` : sentence;
  box("sentence").replaceChildren(tail + gap, best ? make("mark", {}, best.word) : "");
}

/** iOS lays its keyboard over the page, so the suggestions are lifted by its height. */
function followKeyboard() {
  if (!visualViewport) return;
  const covered =
    visualViewport.scale > 1 ? 0 : innerHeight - visualViewport.height - visualViewport.offsetTop;
  box("dock").style.setProperty("--keyboard", `${Math.max(covered, 0)}px`);
}

setUpSettings();
suggester.addEventListener("foreword-status", showStatus);
suggester.addEventListener("foreword-notice", (event) =>
  say(/** @type {CustomEvent} */ (event).detail),
);
suggester.addEventListener("foreword-accept", (event) => {
  if (settings.speakWords) attempt(() => speak(/** @type {CustomEvent} */ (event).detail.insert));
});
suggester.useStoredWords = true;
onSuggestions(showTopWord);
const modelChosen = setUpModels();
const releaseChosen = takeWaitingRelease(setUpDraft()).catch(() => {});
Promise.all([modelChosen, releaseChosen]).then(() => box("dock").append(suggester));
for (const setUp of [
  setUpCloud,
  setUpWhy,
  setUpBoard,
  setUpScanning,
  setUpDwell,
  setUpSpeech,
  setUpMyWords,
])
  setUp();

for (const name of /** @type {const} */ ([
  "continue",
  "undo",
  "speak",
  "copy",
  "share",
  "download",
  "clear",
])) {
  onClick(name, actions[name]);
}
box("share").hidden = !navigator.share;
keepFocus(box("toolbar"));
keepFocus(topWord);
onClick("top-word", () => suggester.accept());
onClick("speak-word", () => topWord.textContent && speak(topWord.textContent));
onClick("retry", () => suggester.retry());
editor.addEventListener("beforeinput", () => say(""));
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => settings.access === "switch" && editor.focus());
}
visualViewport?.addEventListener("resize", followKeyboard);
visualViewport?.addEventListener("scroll", followKeyboard);
if (settings.access === "switch") editor.focus();
