// Chromium puts off a change of service worker if the page fetches meanwhile, and then the reload
// comes in mid-sentence. So Python starts only once this is settled.

/** This site's registration, if a new release was waiting when the page opened. */
export const waitingRelease = Promise.resolve(navigator.serviceWorker?.getRegistration()).then(
  (found) => (found?.waiting && found.scope === new URL(".", location.href).href ? found : null),
  () => null,
);
