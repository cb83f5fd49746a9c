import type { Command } from 'commander';
import type { Capture } from './capture';
import type { ReplyOptions } from './fit';

/** How the results of a server's tools are bounded. */
export interface ToolsOptions extends Omit<ReplyOptions, 'hints'> {
  /** Tools whose results pass as they are, whatever their size. Their `outputSchema` is not widened. */
  exempt?: string[];
  /** The inline threshold of single tools, in bytes. */
  thresholds?: Record<string, number>;
  /** Tools that return JSON records, and so also take `jq_filter`, `offset`, `limit` and the like. */
  recordTools?: string[];
}

export interface WrapOptions extends ToolsOptions {
  /** Which prints of a tool join its result. By default stderr stays the server's log. */
  prints?: 'stdout' | 'all' | 'none';
  /** The capture whose sections `get_section_logs` reads. */
  sections?: Capture;
}

/** An MCP tool definition. */
export interface Definition {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
  annotations: Record<string, boolean>;
}

/** A `tools/call` result. */
export type ToolResult = { content: { type: 'text'; text: string }[]; isError?: boolean };

/**
 * Bounds the results of a server of the official SDK, 1.x or 2.x, adds the retrieval tools, and
 * keeps prints off the protocol. Call it before the server connects.
 */
export function wrap<Server extends object>(server: Server, options?: WrapOptions): Server;

/**
 * Serves each command of a commander program as a tool on stdio, until stdin ends. A call runs this
 * script again with that command's arguments. It needs `@modelcontextprotocol/server`.
 */
export function serveCli(program: Command, options?: ToolsOptions): Promise<void>;

/** The five retrieval tools, for any server to mount. */
export class Tools {
  constructor(options?: WrapOptions);
  /** Their definitions. That of `get_section_logs` names the sections that exist now. */
  definitions(): Definition[];
  /** Answers a call. A failure is a result with `isError`; only an unknown name throws. `signal` ends a query. */
  call(name: string, args?: object, options?: { signal?: AbortSignal }): Promise<ToolResult>;
}
