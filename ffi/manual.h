/*
 * outcap for C99 and C++17. `make header` writes this file; docs/c.md has examples.
 *
 * Linking    cc app.c $(pkg-config --cflags --libs outcap), or outcap-static for the archive.
 *            outcap_check_version says whether the library that was loaded suits this header.
 *
 * Strings    An outcap_str is a pointer and a length, so NUL is an ordinary byte. NULL with length
 *            0 is empty. Arguments are borrowed for the call, and must be UTF-8 unless a function
 *            says that it takes any bytes. A string that is returned lives as long as the handle
 *            that it came from, and has no NUL after it: print it with "%.*s" or fwrite.
 *
 * Options    A JSON object with snake-case keys, as listed in docs/options.md. The empty string
 *            gives the defaults. An unknown key is an error.
 *
 * Ownership  A handle that is written to `out` is yours. Pass it once to its _free, which ignores
 *            NULL. No other call takes ownership, and handles may be freed in any order.
 *
 * Errors     A call that can fail returns a status. On success it writes *out and leaves *error
 *            alone. On failure it leaves *out alone and writes *error, which you free; pass NULL
 *            to do without it. A NULL handle, invalid UTF-8 and a number outside its enum are
 *            errors. A function that returns no status takes NULL for an empty handle. A fault
 *            inside the library is the error INTERNAL_ERROR, and never unwinds into your code.
 *
 * Threads    Any thread may make any call, given 512 KiB of stack (musl's default is less). Threads
 *            may share a handle wherever it is passed as const; a call that takes it without const
 *            must have it to itself. No call depends on which thread made the one before.
 *
 * Signals    The library installs no handler, raises no SIGPIPE, and waits only for its own
 *            children. Only outcap_cancel_trigger may be called from a signal handler.
 */
