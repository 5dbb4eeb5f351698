// The one script that an embedding page loads. It defines <foreword-suggest>.
export { ForewordSuggest } from "./element/element.js";
