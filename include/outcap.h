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

#ifndef OUTCAP_H
#define OUTCAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Whether a call did its work.
typedef enum {
  // It did, and its outputs are written.
  OUTCAP_OK = 0,
  // It did not. Its outputs are untouched, and `*error` says why.
  OUTCAP_FAILED = 1,
} outcap_status;

// Owned text or bytes.
typedef struct outcap_buffer outcap_buffer;

// Ends the commands that were run with it. Threads may share it.
typedef struct outcap_cancel outcap_cancel;

// Error codes with templates. Any number of threads may use one at once.
typedef struct outcap_catalogue outcap_catalogue;

// A structured error.
typedef struct outcap_error outcap_error;

// A checked description of a command. Any number of threads may use one at once.
typedef struct outcap_help outcap_help;

// A capture of all that the process and its children write to descriptors 1 and 2.
typedef struct outcap_prints outcap_prints;

// A reply or a page, in both of its forms.
typedef struct outcap_reply outcap_reply;

// Borrowed bytes. They need no NUL after them, and may hold one. NULL with length 0 is empty.
typedef struct {
  // The first byte.
  const char *ptr;
  // How many bytes.
  size_t len;
} outcap_str;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Checks an error's JSON form, and puts that error in `out`.
outcap_status outcap_error_from_json(outcap_str json, outcap_error **out, outcap_error **error);

// Puts in `out` an error for any other failure. Its code is `code` if that is a valid one, and
// otherwise `type_name` in upper snake case.
outcap_status outcap_error_from_exception(outcap_str type_name,
                                          outcap_str message,
                                          outcap_str code,
                                          outcap_error **out,
                                          outcap_error **error);

// Makes a catalogue from `{"CODE": {"message": …, "guidance": …, "recovery_command": …}, …}`.
outcap_status outcap_catalogue_new(outcap_str json,
                                   outcap_catalogue **out,
                                   outcap_error **error);

// Puts in `out` the error `code`, with its templates filled from the JSON object `context`.
outcap_status outcap_catalogue_error(const outcap_catalogue *catalogue,
                                     outcap_str code,
                                     outcap_str context,
                                     outcap_error **out,
                                     outcap_error **error);

// Frees a catalogue.
void outcap_catalogue_free(outcap_catalogue *catalogue);

// Fits text, or any bytes: inline if it is small, else stored and digested.
outcap_status outcap_fit(outcap_str text,
                         outcap_str options,
                         outcap_reply **out,
                         outcap_error **error);

// Fits one JSON value. An array counts as records.
outcap_status outcap_fit_json(outcap_str json,
                              outcap_str options,
                              outcap_reply **out,
                              outcap_error **error);

// Gives a JSON value as a `table` (if `format` is empty), `json`, `yaml`, `jsonl` or `markdown`.
outcap_status outcap_format(outcap_str json,
                            outcap_str format,
                            outcap_str options,
                            outcap_buffer **out,
                            outcap_error **error);

// Formats a JSON list of headers and a JSON list of rows, each a list of cells.
outcap_status outcap_format_table(outcap_str headers,
                                  outcap_str rows,
                                  outcap_str format,
                                  outcap_str options,
                                  outcap_buffer **out,
                                  outcap_error **error);

// Formats the error `subject`, which stays the caller's.
outcap_status outcap_format_error(const outcap_error *subject,
                                  outcap_str format,
                                  outcap_str options,
                                  outcap_buffer **out,
                                  outcap_error **error);

// Names the format that `flags` choose: `{"json": bool, "output": name, "env": variable}`.
outcap_status outcap_resolve_format(outcap_str flags,
                                    outcap_buffer **out,
                                    outcap_error **error);

// Whether a command prints its errors in this format to stderr, rather than to stdout.
bool outcap_errors_to_stderr(outcap_str format);

// Whether what is printed to stdout, or with `for_stderr` to stderr, should be coloured.
bool outcap_color_enabled(bool for_stderr, bool no_color);

// Reads a command in the shape of `--help-json`. Its subcommands may be whole commands.
outcap_status outcap_help_new(outcap_str json, outcap_help **out, outcap_error **error);

// Gives what `--help-json` prints.
outcap_status outcap_help_json(const outcap_help *help,
                               outcap_buffer **out,
                               outcap_error **error);

// Gives a JSON list with an MCP tool definition for each command that has no subcommands.
outcap_status outcap_help_tools(const outcap_help *help,
                                outcap_buffer **out,
                                outcap_error **error);

// Gives a JSON list of the words that run `tool` with the JSON object `arguments`.
outcap_status outcap_help_argv(const outcap_help *help,
                               outcap_str tool,
                               outcap_str arguments,
                               outcap_buffer **out,
                               outcap_error **error);

// Frees a help model.
void outcap_help_free(outcap_help *help);

// Gives a JSON list of the flags for an adapter to add, each with its `role`. `taken` is a JSON
// list of the host's own flags as typed, such as `["-o"]`.
outcap_status outcap_standard_flags(outcap_str taken,
                                    outcap_buffer **out,
                                    outcap_error **error);

// Starts a capture, after flushing stdout and stderr. While another one runs, `parent` must be the
// innermost; otherwise it is NULL.
outcap_status outcap_prints_start(outcap_str options,
                                  const outcap_prints *parent,
                                  outcap_prints **out,
                                  outcap_error **error);

// Flushes stdout and stderr, and ends the capture. Its output can be read from then on.
outcap_status outcap_prints_stop(const outcap_prints *prints, outcap_error **error);

// What was written to descriptor 1, cleaned.
outcap_status outcap_prints_stdout(const outcap_prints *prints,
                                   outcap_buffer **out,
                                   outcap_error **error);

// What was written to descriptor 2, cleaned.
outcap_status outcap_prints_stderr(const outcap_prints *prints,
                                   outcap_buffer **out,
                                   outcap_error **error);

// The text form: both streams under their markers, and then `outcome`. That is empty, or
// `{"values":["42"]}`, or `{"error":{"type":"…","message":"…","backtrace":"…"}}`.
outcap_status outcap_prints_text(const outcap_prints *prints,
                                 outcap_str outcome,
                                 outcap_buffer **out,
                                 outcap_error **error);

// The text form as a bounded reply. `options` are laid over those of the capture.
outcap_status outcap_prints_fit(const outcap_prints *prints,
                                outcap_str outcome,
                                outcap_str options,
                                outcap_reply **out,
                                outcap_error **error);

// Frees a capture, ending it first if need be.
void outcap_prints_free(outcap_prints *prints);

// Moves stdout to a private close-on-exec descriptor, for a protocol. From now on, what is written
// to descriptor 1 goes to the current capture or to stderr. Every call gives the same descriptor:
// do not close it.
outcap_status outcap_protect_stdout(int *out, outcap_error **error);

// The reply as compact JSON.
outcap_str outcap_reply_json(const outcap_reply *reply);

// The reply as text, for a person or a model.
outcap_str outcap_reply_text(const outcap_reply *reply);

// Frees a reply.
void outcap_reply_free(outcap_reply *reply);

// What the buffer holds.
outcap_str outcap_buffer_str(const outcap_buffer *buffer);

// Frees a buffer.
void outcap_buffer_free(outcap_buffer *buffer);

// The error's code, such as `OUTPUT_EXPIRED`.
outcap_str outcap_error_code(const outcap_error *error);

// What went wrong.
outcap_str outcap_error_message(const outcap_error *error);

// The whole error as compact JSON, with its guidance and context.
outcap_str outcap_error_json(const outcap_error *error);

// Frees an error.
void outcap_error_free(outcap_error *error);

// Runs the `argc` words of `argv`, which no shell reads, and waits for the command's end.
//
// A command that fails, times out or is cancelled still gives a reply. `input` is its stdin, as any
// bytes. `input` and `cancel` may be NULL.
//
// # Safety
// `argv` points to `argc` strings.
outcap_status outcap_run(const outcap_str *argv,
                         size_t argc,
                         outcap_str options,
                         const outcap_str *input,
                         const outcap_cancel *cancel,
                         outcap_reply **out,
                         outcap_error **error);

// Makes a handle that can cancel commands.
outcap_status outcap_cancel_new(outcap_cancel **out, outcap_error **error);

// Ends each command that runs with `cancel`, now or later. A signal handler may call this.
void outcap_cancel_trigger(const outcap_cancel *cancel);

// Frees a cancel handle that no call is using.
void outcap_cancel_free(outcap_cancel *cancel);

// Gives a page of the stored output `id`. The page's `next` is the options that continue it.
outcap_status outcap_read(outcap_str id,
                          outcap_str options,
                          outcap_reply **out,
                          outcap_error **error);

// Gives all the text of the stored output `id` or, with the option `raw`, its original bytes.
outcap_status outcap_read_all(outcap_str id,
                              outcap_str options,
                              outcap_buffer **out,
                              outcap_error **error);

// Gives a page of the lines of the stored output `id` that match a regular expression.
outcap_status outcap_grep(outcap_str id,
                          outcap_str pattern,
                          outcap_str options,
                          outcap_reply **out,
                          outcap_error **error);

// Removes old stored outputs.
outcap_status outcap_cleanup(outcap_str options, outcap_reply **out, outcap_error **error);

// Gives the text that a person would have seen: no colours, and redraws in their last state.
outcap_status outcap_clean(outcap_str text,
                           outcap_str options,
                           outcap_buffer **out,
                           outcap_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OUTCAP_H */

#ifndef OUTCAP_H_INLINE
#define OUTCAP_H_INLINE

// Borrows a string that ends in NUL. NULL is empty.
static inline outcap_str outcap_cstr(const char *text) {
  outcap_str str = {text, text ? strlen(text) : 0};
  return str;
}

#endif  /* OUTCAP_H_INLINE */
