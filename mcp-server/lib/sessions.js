// The sessions of revision 2025-11-25 over HTTP. A client often leaves without ending its own.
'use strict';

const { randomUUID } = require('node:crypto');
const { call, native } = require('outcap/mcp/internal');

/** @import { IncomingMessage, ServerResponse } from 'node:http' */

/** @template {{ close(): unknown }} T */
class Sessions {
  /** The least recently used comes first. @type {Map<string, { value: T, open: number, timer: NodeJS.Timeout, cancelled: Set<unknown> }>} */
  #all = new Map();
  #limits;

  /** @param {import('../../bindings-node/lib/mcp/addon').Limits} limits */
  constructor(limits) {
    this.#limits = limits;
  }

  /** @type {(make: (id: string) => T) => T} */
  add(make) {
    const idle = [...this.#all].find(([, session]) => session.open === 0);
    if (idle && this.#all.size >= this.#limits.maxSessions) this.end(idle[0]);
    const id = randomUUID();
    const timer = setTimeout(() => this.#all.get(id)?.open || this.end(id), this.#limits.sessionIdleMs).unref();
    const value = make(id);
    this.#all.set(id, { value, open: 0, timer, cancelled: new Set() });
    return value;
  }

  /** The session that a request names. @type {(request: IncomingMessage, response: ServerResponse) => T} */
  of(request, response) {
    const id = String(request.headers['mcp-session-id']);
    const session = this.#all.get(id) ?? call(() => native.refuseSession(id !== 'undefined'));
    this.#all.delete(id);
    this.#all.set(id, session);
    session.open++;
    response.once('close', () => {
      session.open--;
      if (this.#all.has(id)) session.timer.refresh();
    });
    return session.value;
  }

  /**
   * Ends a request whose cancellation, on another connection, came first. Says whether it did.
   * @type {(request: IncomingMessage, response: ServerResponse, message: any) => boolean}
   */
  dropIfCancelled(request, response, message) {
    const cancelled = this.#all.get(String(request.headers['mcp-session-id']))?.cancelled;
    if (cancelled && message?.method === 'notifications/cancelled') {
      cancelled.add(message.params?.requestId ?? null);
      if (cancelled.size > this.#limits.maxCancelled) cancelled.delete(cancelled.values().next().value);
    }
    if (!message?.method || !cancelled?.delete(message.id)) return false;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end();
    return true;
  }

  /** @param {string} id */
  end(id) {
    const session = this.#all.get(id);
    this.#all.delete(id);
    clearTimeout(session?.timer);
    return session?.value.close();
  }

  close() {
    return Promise.all([...this.#all.keys()].map((id) => this.end(id)));
  }
}

module.exports = { Sessions };
