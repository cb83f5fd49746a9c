// `import 'outcap'`: the very values that `require` gives.

import loaded from './index.js';

const outcap = /** @type {typeof import('../types/index.js')} */ (loaded);

export default outcap;
export const { Capture, Catalogue, Help, RecordWriter, StructuredError } = outcap;
export const { capture, clean, executeCommand, protectStdout, run } = outcap;
export const { cleanup, fit, fitAsync, grep, query, read } = outcap;
export const { colorEnabled, format, formatError, formatTable, resolveFormat } = outcap;
