import type { Reply, ReplyOptions, Window } from './fit';

/** The options of `query`. */
export interface QueryOptions extends Window, Omit<ReplyOptions, 'terminal' | 'encoding'> {
  /** Ends the filter after this long. */
  timeoutMs?: number;
  /** Ends the filter, and rejects with `CANCELLED`. */
  signal?: AbortSignal;
}

/** The bare outputs. */
export function query(
  id: string,
  filter: string,
  options: QueryOptions & { outputMode: 'legacy' },
): Promise<unknown[]>;
/**
 * Runs a jq filter on a stored document, or on the array of stored records or lines. Each output
 * of the filter is a record of the reply.
 */
export function query(id: string, filter: string, options?: QueryOptions): Promise<Reply<unknown[]>>;
