import type { ErrorFields } from './errors';
import type { Hints, StoreOptions } from './store';
import type { CleanOptions } from './text';

/** The size and form of a reply, and how its data is cleaned and stored. */
export interface ReplyOptions extends CleanOptions, StoreOptions {
  /** Data up to this size is inline. */
  inlineThresholdBytes?: number;
  /** Caps the whole reply. What does not fit goes to a file. */
  maxOutputBytes?: number;
  /** Forces the data inline or to a file. `legacy` gives the bare data. */
  outputMode?: 'auto' | 'inline' | 'file_ref' | 'legacy';
  /** A few words. The digest favours lines that match them. */
  focus?: string;
  hints?: Hints;
  /** Starts the name of each MCP tool that the text names. */
  toolPrefix?: string;
}

/** Which records a reply is about. */
export interface Window {
  /** Skips this many records. */
  offset?: number;
  /** Gives at most this many records. */
  limit?: number;
  /** Gives the statistics of the records' fields instead of the records. */
  statsOnly?: boolean;
}

/** What is done to JSON before its size is measured: the filter, then the window. */
export interface SelectOptions extends Window {
  /** Its input is the array of all records, and each output is a record. */
  jqFilter?: string;
  /** Ends the filter after this long. */
  filterTimeoutMs?: number;
}

/** The options of `fit`. */
export interface FitOptions extends ReplyOptions, SelectOptions {
  /** How the program that wrote this text ended. */
  exitCode?: number;
}

/** How a program ended. Given only an `exitCode`, `fit` knows only the first two. */
export interface Status {
  success: boolean;
  exit_code: number | null;
  /** Such as `"SIGTERM"`. */
  signal?: string | null;
  timed_out?: boolean;
  duration_ms?: number;
  cancelled?: true;
  /** A background process still held the output open. */
  pipe_held?: true;
}

/** Where the data of a reply is, and how large. */
export interface FileRef {
  /** Names the output to `read`, `grep` and `query`. */
  id: string;
  path: string;
  size_bytes: number;
  line_count: number;
  /** The records' top-level keys, sorted, as many as fit. */
  fields: string[];
  summary: { record_count?: number; omitted_fields?: number; omitted_fields_estimate?: number };
}

interface Notes {
  status?: Status;
  /** What changed the data. A count of zero is left out. */
  changes?: Partial<
    Record<'replaced_bytes' | 'overwritten_bytes' | 'masked_secrets' | 'dropped_bytes', number>
  >;
  /** Names the bytes as they were before cleaning changed them. */
  raw_id?: string;
  /** Why something was not stored. */
  error?: ErrorFields;
}

interface Digested extends Notes {
  /** What matters most in the data. */
  digest: string;
  total_lines?: number;
  total_bytes?: number;
}

/** The data itself, or a digest of it. `String(reply)` is its text form. */
export type Reply<Data = unknown> =
  | (Notes & { mode: 'inline'; data: Data })
  | (Digested & { mode: 'file_ref'; file_ref: FileRef; partial?: true })
  | (Digested & { mode: 'digest'; error: ErrorFields });

/** The bare data. */
export function fit(data: unknown, options: FitOptions & { outputMode: 'legacy' }): unknown;
/** Fits text, bytes, an array or iterator of records, or any JSON value. */
export function fit(data: unknown, options?: FitOptions): Reply;

/** The bare data, made off the event loop. */
export function fitAsync(
  data: unknown,
  options: FitOptions & { outputMode: 'legacy' },
): Promise<unknown>;
/** `fit`, off the event loop. It also takes an async iterable, such as a stream. */
export function fitAsync(data: unknown, options?: FitOptions): Promise<Reply>;

/** Fits records that come one at a time, in flat memory. */
export class RecordWriter {
  constructor(options?: FitOptions);
  /** Adds one record. It is read now, so the caller may reuse it. */
  write(record: unknown): void;
  /** Adds each record of an array. */
  writeAll(records: readonly unknown[]): void;
  /** Makes the reply. */
  finish(): Reply;
  /** `finish`, off the event loop. */
  finishAsync(): Promise<Reply>;
  /** Discards the records, unless the reply has been made. */
  close(): void;
}
