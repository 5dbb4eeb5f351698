// The writer's settings: their defaults, their storage, and the look of every page.
import { SCOPE } from "../element/store.js";

const KEY = `${SCOPE} settings`;

export const DEFAULTS = {
  version: 1,
  mode: "advanced",
  private: false,
  theme: "auto",
  textSize: "100",
  keys: "function",
  ghost: true,
  autoSpace: true,
  spellingHelp: true,
  profanity: false,
  learning: true,
  access: "direct",
  scanSeconds: "1.2",
  dwellSeconds: "1",
  voice: "",
  speechRate: "1",
  speakWords: false,
  model: "",
};

/** @typedef {typeof DEFAULTS} Settings */

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @type {Settings} */
export const settings = { ...DEFAULTS, ...stored() };
/** @type {(() => void)[]} */
const listeners = [];

/** Called now, and after each change. @param {() => void} listener */
export function onSettings(listener) {
  listeners.push(listener);
  listener();
}

/** @param {Partial<Settings>} change */
export function changeSettings(change) {
  Object.assign(settings, change);
  for (const listener of listeners) listener();
  // Private mode stores only that it is on, so that a reload does not end it unseen.
  if (settings.private && !("private" in change)) return;
  try {
    localStorage.setItem(
      KEY,
      JSON.stringify({ ...stored(), version: DEFAULTS.version, ...change }),
    );
  } catch {
    throw new Error("Storage is full or denied, so this setting will not be kept.");
  }
}

onSettings(() => {
  const { dataset, style } = document.documentElement;
  Object.assign(dataset, { theme: settings.theme, mode: settings.mode, access: settings.access });
  style.fontSize = `${settings.textSize}%`;
});
