// One run of the other server. The core reads the frames; this moves the bytes.
'use strict';

const { spawn } = require('node:child_process');
const { exitCodeOf } = require('./signals');

/** @import { Moves, Plan, Proxy } from '../../bindings-node/lib/mcp/addon' */

class Upstream {
  #proxy;
  #plan;
  #child;
  #toClient;
  /** @type {Set<Promise<unknown>>} */
  #work = new Set();
  /** @type {NodeJS.Timeout | undefined} */
  #deadline;
  #isClosed = false;

  /**
   * @param {Proxy} proxy
   * @param {Plan} plan
   * @param {(messages: Buffer) => void} toClient
   */
  constructor(proxy, plan, toClient) {
    const [program, ...args] = plan.upstream;
    this.#plan = plan;
    this.#proxy = proxy;
    this.#toClient = toClient;
    const child = (this.#child = spawn(program, args));
    child.stdin.on('error', () => {});
    child.stdout.on('data', (bytes) => this.#act(proxy.serverWrote(bytes)));
    child.stderr.on('data', (bytes) => this.#act(proxy.serverLogged(bytes)));
    /** The exit code to pass on, once every answer has been given. @type {Promise<number>} */
    this.ended = this.#wait();
  }

  /**
   * Takes bytes of the client. If it gives false, write no more until `drained` is called.
   * @type {(bytes: Uint8Array, drained?: () => void) => boolean}
   */
  write(bytes, drained) {
    this.#act(this.#proxy.clientWrote(bytes));
    if (drained && this.#child.stdin.writableNeedDrain) this.#child.stdin.once('drain', drained);
    return !this.#child.stdin.writableNeedDrain;
  }

  pause() {
    this.#child.stdout.pause();
  }

  resume() {
    this.#child.stdout.resume();
  }

  /** Ends the server's input, and then the server if it stays. */
  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#act(this.#proxy.clientWrote());
    this.#child.stdin.end();
    this.resume();
    this.#deadline = setTimeout(() => this.kill('SIGTERM'), this.#plan.graceMs).unref();
  }

  /** @param {NodeJS.Signals} signal */
  kill(signal) {
    this.#child.kill(signal);
    // A launcher such as npx may not pass the signal on, but its child still sees stdin end.
    this.#child.stdin.end();
    setTimeout(() => this.#child.kill('SIGKILL'), this.#plan.graceMs).unref();
  }

  /** @param {Moves} moves */
  #act({ toClient, toServer, log, work = 0, wakeAfter }) {
    if (toServer) this.#child.stdin.write(toServer);
    if (toClient) {
      this.#toClient(toClient);
      this.#deadline?.refresh();
    }
    if (log) process.stderr.write(log);
    if (wakeAfter) setTimeout(() => this.#act(this.#proxy.wake()), wakeAfter).unref();
    while (work-- > 0) {
      const done = this.#proxy.work().then((bytes) => {
        this.#work.delete(done);
        if (bytes.length > 0) this.#toClient(bytes);
      });
      this.#work.add(done);
    }
  }

  async #wait() {
    const child = this.#child;
    let failure = '';
    child.on('error', (error) => (failure = error.message));
    child.on('exit', () => {
      // What is left in the pipe is read now, however slow the client.
      child.stdout.on('data', () => child.stdout.resume()).resume();
      const drop = () => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
      setTimeout(() => setImmediate(drop), this.#plan.drainMs).unref();
    });
    await new Promise((resolve) => child.on('close', resolve));
    clearTimeout(this.#deadline);
    const code = child.pid === undefined ? null : child.exitCode;
    this.#act(this.#proxy.serverEnded(code, child.signalCode, failure));
    await Promise.all(this.#work);
    return code ?? (child.signalCode ? exitCodeOf(child.signalCode) : 127);
  }
}

module.exports = { Upstream };
