/** A structured error as JSON. */
export interface ErrorFields {
  /** Names the kind of failure, in upper snake case. */
  code: string;
  message: string;
  /** What to do about it. */
  guidance?: string;
  /** A shell command that helps. */
  recovery_command?: string;
  /** The values that the failure is about. */
  context?: Record<string, unknown>;
  request_id?: string;
}

/** An error with a code, and words that say what to do. */
export class StructuredError extends Error {
  constructor(fields: ErrorFields);
  code: string;
}
