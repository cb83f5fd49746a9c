// The types of the addon's src/tools.
'use strict';

/**
 * @typedef {object} NativeTools
 * @property {() => 'stdout' | 'all' | 'none'} prints
 * @property {(sections?: string) => string} definitions
 * @property {(tool: string, args: string, sections?: string) => Call} prepare
 * @property {(result: string, sections?: string) => string} list
 * @property {() => boolean} isListed
 * @property {() => void} assumeListed
 * @property {(tool: string) => number} route
 * @property {(tool: string, args: string) => string} forwarded
 * @property {(tool: string, args: string) => string | null} refusal
 * @property {(tool: string, bytes: number) => boolean} passes
 * @property {(tool: string, args: string, result: string, prints: string) => Promise<string | null>} bound
 */
/**
 * @typedef {{ run(): Promise<string>, progress(): object, close(): void }} Call
 * @typedef {{ list(): string, prepare(tool: string, args: string): Call, close(): void }} Commands
 * @typedef {{ method: string, path: string, host?: string, origin?: string, authorization?: string, contentType?: string }} Head
 * @typedef {{ token(): string | null, turnMs(): number, admit(head: Head): void, announcement(address: string, port: number): string }} Api
 * @typedef {{ toClient?: Buffer, toServer?: Buffer, log?: Buffer, work?: number, wakeAfter?: number }} Moves
 * @typedef {Record<'graceMs' | 'drainMs' | 'keepAliveMs' | 'sessionIdleMs' | 'maxSessions' | 'maxCancelled', number>} Limits
 * @typedef {{ name: string, version: string, http: boolean, host: string, port: number, upstream: string[] } & Limits} Plan
 * @typedef {{ plan(): Plan, commands(): Commands, api(): Api, proxy(): Proxy }} Settings
 * @typedef {{ exchange?: number, message: string, status: number, isLast: boolean }} Delivery
 */
/**
 * @typedef {object} Proxy
 * @property {(bytes?: Uint8Array) => Moves} clientWrote
 * @property {(bytes: Uint8Array) => Moves} serverWrote
 * @property {(bytes: Uint8Array) => Moves} serverLogged
 * @property {(code: number | null, signal: string | null, failure: string) => Moves} serverEnded
 * @property {() => Moves} wake
 * @property {() => Promise<Buffer>} work
 */
/**
 * @typedef {object} Exchanges
 * @property {(body: Uint8Array) => { line: string, opens?: number, ends?: number }} post
 * @property {(exchange: number) => string | null} abandon
 * @property {(lines: Uint8Array) => Delivery[]} deliver
 */

/**
 * @type {{
 *   Tools: new (options?: string) => NativeTools,
 *   Commands: new (help: object, program: string[], startedWith: string[], options?: string) => Commands,
 *   Prints: new (work: unknown, options?: string, parent?: import('../prints').Prints) => import('../prints').Prints,
 *   Api: new (options?: string) => Api,
 *   Exchanges: new (isShared: boolean) => Exchanges,
 *   answerTo(message: string): string | null,
 *   callRequest(tool: string, args: string): string,
 *   checkResult(result: string): void,
 *   failCommand(reason: string, isMisuse: boolean): never,
 *   failExit(code: number): never,
 *   greeting(name: string): string[],
 *   httpRefusal(error: string): string,
 *   httpStatus(code: string): number,
 *   isExecute(head: Head): boolean,
 *   isToolCall(parentId: number): boolean,
 *   listRequest(cursor?: string): string,
 *   maxBodyBytes(): number,
 *   progressInterval(): number,
 *   readRequest(body: Uint8Array, tools: string): string[],
 *   readServer(args: string[]): Settings | number,
 *   refuseBody(maxBytes: number): never,
 *   refusedCall(error: string): string,
 *   refuseMethod(method?: string): never,
 *   refuseServer(part: string): never,
 *   refuseSession(isNamed: boolean): never,
 *   resultIn(response: string | undefined, program: string): string,
 * }}
 */
const native = require('../native');

module.exports = { native };
