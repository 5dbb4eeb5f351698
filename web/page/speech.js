// Speech, by voices on this device alone: the others would send the text to a server.
import { byId } from "./dom.js";
import { settings } from "./settings.js";
import { editor } from "./writing.js";

const voices = () =>
  window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];

/** @param {string} text */
export function speak(text) {
  const local = voices();
  const voice =
    local.find(({ voiceURI }) => voiceURI === settings.voice) ??
    local.find(({ lang }) => lang.startsWith(editor.lang.slice(0, 2))) ??
    local[0];
  if (!voice)
    throw new Error("This device has no voice of its own. Add one in the system's settings.");
  speechSynthesis.cancel();
  const options = { voice, lang: voice.lang, rate: Number(settings.speechRate) };
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), options));
}

export function setUpSpeech() {
  const list = () => {
    const chooser = byId("voice", HTMLSelectElement);
    const options = voices().map(
      ({ name, lang, voiceURI }) => new Option(`${name} (${lang})`, voiceURI),
    );
    chooser.replaceChildren(new Option("Automatic", ""), ...options);
    chooser.value = settings.voice;
  };
  list();
  window.speechSynthesis?.addEventListener("voiceschanged", list);
}
