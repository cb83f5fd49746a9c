/** How bytes become text. */
export interface CleanOptions {
  /** Carriage returns and cursor moves overwrite, as on a terminal. */
  terminal?: boolean;
  /** Any WHATWG label. The default is UTF-8, and a byte-order mark wins. */
  encoding?: string;
  /** Values that are masked before anything is shown or stored. */
  secrets?: readonly string[];
}

/** The text that a person would have seen: no colours, and redraws in their last state. */
export function clean(text: string | Uint8Array, options?: CleanOptions): string;
