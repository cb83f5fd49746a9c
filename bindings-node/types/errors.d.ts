/** A structured error as JSON. */
export interface ErrorFields {
  /** Names the kind of failure, in upper snake case, in at most 50 characters. */
  code: string;
  /** What went wrong. It is not empty. */
  message: string;
  /** What to do about it. */
  guidance?: string;
  /** A shell command that helps. */
  recovery_command?: string;
  /** The values that the failure is about. */
  context?: Record<string, unknown>;
  /** The request that failed. */
  request_id?: string;
}

/** An error with a code, and words that say what to do. It reads like its JSON. */
export class StructuredError extends Error implements ErrorFields {
  /** Throws `INVALID_ERROR` if the fields break the rules. */
  constructor(fields: ErrorFields & { cause?: unknown });
  /** Converts anything that was thrown, and keeps it as the cause. */
  static from(thrown: unknown): StructuredError;
  code: string;
  guidance?: string;
  recovery_command?: string;
  context?: Record<string, unknown>;
  request_id?: string;
  /** The fields that are not empty. */
  toJSON(): ErrorFields;
}

/** The wording of one code. `{name}` stands for that value of the context. */
export type ErrorTemplate = Pick<ErrorFields, 'message' | 'guidance' | 'recovery_command'>;

/** A program's error codes, with their templates. */
export class Catalogue<Code extends string = string> {
  constructor(entries: Record<Code, ErrorTemplate>);
  /** Makes the error. A value in its recovery command is quoted for the shell. */
  error(
    code: Code,
    context?: Record<string, unknown>,
    options?: { cause?: unknown; requestId?: string },
  ): StructuredError;
}
