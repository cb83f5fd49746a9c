'use strict';

// Which commands are in progress here, followed through async calls.

/**
 * @typedef {InstanceType<typeof import('./book').Book>} Book
 * @typedef {object} Scope
 * @property {Book} book
 * @property {number} command
 * @property {Book} [call] The book of the innermost `executeCommand`, which may have returned.
 * @property {Scope} [outer]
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
 * The book that stands for `own` in `scope`: during a call, the call's, unless `own` is newer. A
 * call's own capture is never redirected, since a shared queue may use it amid another call.
 * @param {Book} own
 * @param {Scope | undefined} scope
 */
function bookIn(own, scope) {
  if (own.outer !== undefined) return own.heir();
  const call = scope?.call;
  if (call === undefined) return own;
  if (call.isOver) call.lendSecrets(own);
  const book = call.heir();
  if (book.outer === undefined || own.born > book.born) return own;
  book.admit(own);
  return book;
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

module.exports = { bookIn, commandIn, currentScope, runIn, showAside };
