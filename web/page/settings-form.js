// Ties each named control to the setting of that name, and the settings to the predictor.
import { attempt, box, byId, onClick } from "./dom.js";
import { changeSettings, onSettings, settings } from "./settings.js";
import { suggester } from "./writing.js";

export function setUpSettings() {
  /** @type {NodeListOf<HTMLInputElement>} */
  const controls = document.querySelectorAll("[data-setting]");
  for (const control of controls) {
    control.addEventListener("change", () => {
      const value = control.type === "checkbox" ? control.checked : control.value;
      if (control.reportValidity()) attempt(() => changeSettings({ [control.name]: value }));
    });
  }
  onSettings(() => {
    for (const control of controls) {
      const value = settings[/** @type {keyof typeof settings} */ (control.name)];
      if (control.type === "checkbox") control.checked = !!value;
      else if (control.type === "radio") control.checked = control.value === value;
      else control.value = String(value);
    }
    const { ghost, autoSpace, spellingHelp, profanity } = settings;
    const switches = { ghost, "auto-space": autoSpace, "spelling-help": spellingHelp, profanity };
    for (const [name, isOn] of Object.entries(switches))
      suggester.setAttribute(name, isOn ? "on" : "off");
    suggester.setAttribute("count", settings.mode === "basic" ? "0" : "8");
    suggester.setAttribute("keys", settings.keys);
    suggester.toggleAttribute("remember", settings.learning && !settings.private);
    box("private-badge").hidden = !settings.private;
  });
  onClick("open-settings", () => byId("settings", HTMLDialogElement).showModal());
}
