/** A change at the caret. Counts are in code points, not UTF-16 units. */
export interface Edit {
  delete_left: number;
  delete_right: number;
  insert: string;
}

export interface Suggestion extends Edit {
  word: string;
  /** From 0 to 1, given the letters typed so far. */
  probability: number;
}

export interface Status {
  /** "improving": it predicts while later shards load. "limited": it predicts, but one failed. */
  state: "loading" | "improving" | "ready" | "limited" | "failed";
  /** From 0 to 1. */
  progress: number;
  message: string;
}

export interface ForewordEvents extends HTMLElementEventMap {
  "foreword-status": CustomEvent<Status>;
  "foreword-suggestions": CustomEvent<{ suggestions: Suggestion[]; sentence: string }>;
  "foreword-accept": CustomEvent<Edit>;
  /** Something to tell the writer, such as that storage is full. */
  "foreword-notice": CustomEvent<string>;
}

export declare class ForewordSuggest extends HTMLElement {
  /** Those on show, best first. */
  readonly suggestions: Suggestion[];
  readonly status: Status;
  /** Suggestions for any text. Waits for the model, and rejects if that cannot load. */
  suggest(before: string, options?: { k?: number; after?: string }): Promise<Suggestion[]>;
  /** Insert one of the suggestions on show, by default the best. */
  accept(index?: number): void;
  /** Read the field again, after a script has set its value. */
  refresh(): void;
  /** Load the model again after a failure. */
  retry(): void;
  addEventListener<Name extends keyof ForewordEvents>(
    name: Name,
    listener: (event: ForewordEvents[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<HTMLElement["addEventListener"]>): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "foreword-suggest": ForewordSuggest;
  }
}
