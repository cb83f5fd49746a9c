import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Command } from 'commander';
import type { Capture } from './capture';

/** Who may use the API, and how commands take turns. */
export interface ApiOptions {
  /** The bearer token that requests must carry. By default `OUTCAP_TOKEN`, else a new one. */
  token?: string;
  /** Lets requests in without a token, as behind the application's own check. */
  noAuth?: boolean;
  /** Names besides loopback's that the `Host` and `Origin` headers may have. */
  allowedHosts?: string[];
  /** How long a command of a commander program may keep the next one waiting. By default 10,000. */
  turnMs?: number;
}

/** What it says, prints and returns becomes the response's `data`. `signal` aborts if the client goes. */
export type Run = (args: any, capture: Capture, signal: AbortSignal) => unknown;

/** A function, or one with a description and a JSON Schema for its arguments. */
export type Tool = Run | { description?: string; inputSchema?: object; run: Run };

/** A listener for `node:http`, and middleware for Express. */
export interface Handler {
  (request: IncomingMessage, response: ServerResponse, next?: () => void): Promise<void>;
  /** The bearer token that requests must carry. */
  readonly token: string | undefined;
}

/** Serves `GET /api/tools` and `POST /api/tools/execute`, each call through `executeCommand`. */
export function handler(tools: Record<string, Tool> | Command, options?: ApiOptions): Handler;
