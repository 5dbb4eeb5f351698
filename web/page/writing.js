// The editor and its predictor, which every other part of the page works on.
import { ForewordSuggest } from "../element/element.js";
import { byId } from "./dom.js";

export const editor = byId("editor", HTMLTextAreaElement);

/** It joins the document, and starts to load, once the model is chosen. */
export const suggester = new ForewordSuggest();
Object.assign(suggester, { id: "suggestions" }).setAttribute("for", editor.id);

/** @typedef {{suggestions: import("../foreword.js").Suggestion[], sentence: string, caret: import("../element/field.js").Caret}} Shown */

/** @param {(shown: Shown) => void} listener */
export function onSuggestions(listener) {
  suggester.addEventListener("foreword-suggestions", (event) =>
    listener(/** @type {CustomEvent} */ (event).detail),
  );
}

export function engine() {
  if (!suggester.engine) throw new Error("The predictor has not started yet.");
  return suggester.engine;
}
