/** Where the store is. */
export interface Place {
  /** The store's folder. The default is `OUTCAP_DIR`, else a private temporary folder. */
  dir?: string;
}

/** How an output is stored. */
export interface StoreOptions extends Place {
  /** Starts the stored file's name. */
  prefix?: string;
  /** Groups files: a hash of it is in their names. */
  session?: string;
  /** Ends the stored file's name. */
  queryType?: string;
  /** Older files are removed. */
  maxAgeDays?: number;
  /** Past this size, text keeps only its start and its end, and records are refused. */
  maxFileBytes?: number;
  /** Past this total, the oldest files are removed. */
  maxTotalBytes?: number;
}

/** Whether a text form names commands or MCP tools for getting more. */
export type Hints = 'cli' | 'mcp';

/** The options that every page has. */
export interface PageOptions extends Place {
  /** The first line, counting from 1. For `read`, a negative one counts from the end. */
  line?: number;
  /** Skips this many bytes from the start of that line. */
  offset?: number;
  /** The most lines, or matching lines, to give. */
  limit?: number;
  /** Caps the whole page. */
  maxOutputBytes?: number;
  hints?: Hints;
  /** Starts the name of each MCP tool that the text names. */
  toolPrefix?: string;
}

/** What `read` gives. */
export interface ReadOptions extends PageOptions {
  /** Gives only the lines of this stream. */
  stream?: 'stdout' | 'stderr';
}

/** Asks `read` for more than a page. */
export interface WholeOptions extends ReadOptions {
  /** Gives all the text, with no cap. */
  all?: boolean;
  /** Gives all the original bytes, as they were before cleaning. */
  raw?: boolean;
}

/** What `grep` looks for. */
export interface GrepOptions extends PageOptions {
  /** Lines to show before and after each match. */
  context?: number;
  ignoreCase?: boolean;
  /** Takes the pattern as plain text, not as a regular expression. */
  fixedStrings?: boolean;
}

/** A part of a stored output. `String(page)` is its text form. */
export interface Page {
  data: string;
  /** The options that continue it, or null at the end. */
  next: Pick<ReadOptions, 'line' | 'offset' | 'stream'> | null;
  /** The middle of the output was not stored. */
  partial?: true;
}

/** What a cleanup removed. */
export interface Removed {
  removed_count: number;
  freed_bytes: number;
}

/** The original bytes of a stored output. */
export function read(id: string, options: WholeOptions & { raw: true }): Promise<Uint8Array>;
/** All the text of a stored output. */
export function read(id: string, options: WholeOptions & { all: true }): Promise<string>;
/** A page of a stored output. */
export function read(id: string, options?: ReadOptions): Promise<Page>;

/** A page of the lines of a stored output that match a regular expression, with their numbers. */
export function grep(
  id: string,
  pattern: string,
  options?: GrepOptions,
): Promise<Page & { total_matches: number }>;

/** Removes old stored outputs, or only those of one session. */
export function cleanup(options?: Pick<StoreOptions, 'dir' | 'maxAgeDays' | 'session'>): Removed;
