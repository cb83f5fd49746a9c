// `require('outcap')`. Each module loads when one of its names is first used, since loading them all
// takes longer than most programs spend in outcap. index.mjs lists the same names for `import`.
'use strict';

// A missing addon is reported here, not at some later call.
require('./native');

/** @type {[() => any, string[]][]} */
const MODULES = [
  [() => require('./capture'), ['Capture', 'executeCommand']],
  [() => require('./errors'), ['Catalogue', 'StructuredError']],
  [() => require('./fit'), ['RecordWriter', 'fit', 'fitAsync']],
  [() => require('./format'), ['colorEnabled', 'format', 'formatError', 'formatTable', 'resolveFormat']],
  [() => require('./help'), ['Help']],
  [() => require('./prints'), ['capture', 'protectStdout']],
  [() => require('./query'), ['query']],
  [() => require('./run'), ['run']],
  [() => require('./store'), ['cleanup', 'grep', 'read']],
  [() => require('./text'), ['clean']],
];

const OPEN = { configurable: true, enumerable: true };

for (const [load, names] of MODULES) {
  for (const name of names) {
    /** Makes it a plain property, which a test can replace. @param {unknown} value */
    const set = (value) => {
      Reflect.defineProperty(exports, name, { ...OPEN, writable: true, value });
      return value;
    };
    Object.defineProperty(exports, name, { ...OPEN, get: () => set(load()[name]), set });
  }
}
