'use strict';

// Which commands are in progress here, followed through async calls.

const { logs } = require('./book');

/**
 * One run of `executeCommand`.
 * @typedef {object} Call
 * @property {Book} book Takes what is said during the call.
 * @property {boolean} done
 * @property {Set<Book>} guests The older books whose secrets it masks.
 * @property {(print: () => void) => void} [aside] Runs a print where the call does not hear it.
 */

/**
 * @typedef {InstanceType<typeof import('./book').Book>} Book
 * @typedef {{ book: Book, command: number, call?: Call, outer?: Scope }} Scope
 */

/** @type {import('node:async_hooks').AsyncLocalStorage<Scope> | undefined} */
let storage;

function currentScope() {
  return storage?.getStore();
}

/**
 * Runs `fn(argument)` in `scope`.
 * @template A, T
 * @param {Scope} scope
 * @param {(argument: A) => T} fn
 * @param {A} argument
 * @returns {T}
 */
function runIn(scope, fn, argument) {
  storage ??= new (require('node:async_hooks').AsyncLocalStorage)();
  return storage.run(scope, fn, argument);
}

/**
 * The book that stands for `own` in `scope`: during a call, the call's, unless `own` is newer.
 * @param {Book} own
 * @param {Scope | undefined} scope
 */
function bookIn(own, scope) {
  const call = scope?.call;
  if (call === undefined || own.born >= call.book.born) return own;
  if (!call.guests.has(own)) {
    call.guests.add(own);
    logs.shareSecrets(call.book.log, own.log);
  }
  return call.book;
}

/**
 * The innermost command of `book` in `scope`, or 0.
 * @param {Book} book
 * @param {Scope | undefined} scope
 */
function commandIn(book, scope) {
  while (scope !== undefined && scope.book !== book) scope = scope.outer;
  return scope === undefined ? 0 : scope.command;
}

/**
 * For a call that is about to capture its own prints: keeps the events that it shows out of those,
 * where they would be a second copy.
 */
function showAside() {
  const call = currentScope()?.call;
  if (call) call.aside = require('node:async_hooks').AsyncLocalStorage.snapshot();
}

/** Runs what prints an event. @param {() => void} print */
function show(print) {
  const aside = currentScope()?.call?.aside;
  if (aside) aside(print);
  else print();
}

module.exports = { bookIn, commandIn, currentScope, runIn, show, showAside };
