import type { Reply, ReplyOptions, SelectOptions, Status } from './fit';

/** The options of `run`. */
export interface RunOptions extends ReplyOptions, SelectOptions {
  /** The folder to run in. */
  cwd?: string;
  /** Changes to the environment. `null` or `undefined` removes a variable. */
  env?: Record<string, string | null | undefined>;
  /** What the command reads on stdin. By default it reads nothing. */
  input?: string | Uint8Array;
  /** Ends the command after this many milliseconds. */
  timeoutMs?: number;
  /** Gives the command one pseudo-terminal for both streams. */
  pty?: boolean;
  /** Shows the output as it comes. */
  echo?: boolean;
  /** Ends the command. The promise still resolves, with the output so far. */
  signal?: AbortSignal;
}

/** What a command printed. */
export interface Streams {
  stdout: string;
  stderr: string;
}

/** A command's status, and its output or a digest of it. */
export type RunReply = Reply<Streams> & { status: Status };

/** The bare output. */
export function run(
  argv: readonly string[],
  options: RunOptions & { outputMode: 'legacy' },
): Promise<Streams>;
/** Runs a program with its arguments. A command that fails still gives a reply. */
export function run(argv: readonly string[], options?: RunOptions): Promise<RunReply>;
