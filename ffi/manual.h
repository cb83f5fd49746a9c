/*
 * outcap for C and C++. This file is made by `make header`.
 *
 * Strings    An outcap_str is a pointer and a length. Arguments are borrowed for the call. A result
 *            lives as long as the handle that it came from, and has no NUL after it.
 * Options    A JSON object with snake-case keys. An empty string gives the defaults.
 * Ownership  A handle written to an output is yours: pass it once to its _free, which ignores NULL.
 * Errors     A call that can fail returns a status. On failure it writes no output but *error,
 *            which you free. Pass NULL as error to do without it.
 */
