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

#ifndef OUTCAP_H
#define OUTCAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The version of this header.
#define OUTCAP_VERSION "0.1.0"

// Whether a call did its work.
typedef enum {
  // It did, and its outputs are written.
  OUTCAP_OK = 0,
  // It did not. Its outputs are untouched, and `*error` says why.
  OUTCAP_FAILED = 1,
} outcap_status;

// What is written to a fitter.
typedef enum {
  // Text, or any bytes, cut anywhere.
  OUTCAP_INPUT_TEXT = 0,
  // One JSON value, cut anywhere. An array counts as records.
  OUTCAP_INPUT_JSON = 1,
  // JSON Lines or one JSON array, cut anywhere.
  OUTCAP_INPUT_RECORDS = 2,
  // Records, with exactly one in each write.
  OUTCAP_INPUT_EACH_RECORD = 3,
} outcap_input;

// The kind of an event.
typedef enum {
  // Something went well.
  OUTCAP_SUCCESS = 0,
  // A plain message.
  OUTCAP_INFO = 1,
  // Something may be wrong.
  OUTCAP_WARNING = 2,
  // Something failed. The label is the error's type.
  OUTCAP_ERROR = 3,
  // Shown only at debug verbosity.
  OUTCAP_DEBUG = 4,
  // Text without a prefix or a colour.
  OUTCAP_RAW = 5,
  // A value for programs. The label is its name.
  OUTCAP_DATA = 6,
  // A JSON array of items. Its option is `numbered`.
  OUTCAP_LIST = 7,
  // A JSON array of rows, each an array or an object. Its option is `header`.
  OUTCAP_TABLE = 8,
  // A heading.
  OUTCAP_HEADER = 9,
  // A lesser heading.
  OUTCAP_SUBHEADER = 10,
  // A value on one line with its key, which is the label.
  OUTCAP_KEY_VALUE = 11,
  // An indented line.
  OUTCAP_DETAIL = 12,
  // An empty line.
  OUTCAP_BLANK = 13,
  // Text, or a JSON array of lines, under a title, which is the label.
  OUTCAP_SECTION = 14,
} outcap_kind;

// Owned text or bytes.
typedef struct outcap_buffer outcap_buffer;

// Ends the commands and queries that were started with it.
typedef struct outcap_cancel outcap_cancel;

// One ordered log of what a program says. It shows each event on descriptor 1 or 2 as it comes.
typedef struct outcap_capture outcap_capture;

// Error codes with templates.
typedef struct outcap_catalogue outcap_catalogue;

// A structured error.
typedef struct outcap_error outcap_error;

// Fits data that arrives in pieces, in flat memory. After a failed write, every call fails.
typedef struct outcap_fitter outcap_fitter;

// A checked description of a command.
typedef struct outcap_help outcap_help;

// A capture of all that the process and its children write to descriptors 1 and 2.
typedef struct outcap_prints outcap_prints;

// A reply, a page or a report, in both of its forms.
typedef struct outcap_reply outcap_reply;

// What one MCP server gets from outcap: the retrieval tools, and bounds on its own tools' results.
typedef struct outcap_tools outcap_tools;

// Cleans a stream of bytes as a terminal would, and says each of its lines in a capture.
typedef struct outcap_writer outcap_writer;

// Borrowed bytes. They need no NUL after them, and may hold one. NULL with length 0 is empty.
typedef struct {
  // The first byte.
  const char *ptr;
  // How many bytes.
  size_t len;
} outcap_str;

// One thing said. Start from zero, and set the fields that you need.
typedef struct {
  // The command that it belongs to, or 0 for none.
  uint64_t command;
  // An `outcap_kind`.
  uint32_t kind;
  // The message.
  outcap_str text;
  // Any JSON value, in place of `text`.
  outcap_str json;
  // What the kind says it is. In a section's log, it is who speaks.
  outcap_str label;
  // The options of a list or a table.
  outcap_str options;
  // The title of the section whose log takes it. Kinds after `OUTCAP_DEBUG` count as info there.
  outcap_str section;
  // In a section's log, the message replaces the earlier one with this key.
  outcap_str key;
  // In a section's log, milliseconds since the epoch, or 0 for now.
  uint64_t time_ms;
} outcap_event;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an empty capture.
outcap_status outcap_capture_new(outcap_str options,
                                 outcap_capture **out,
                                 outcap_error **error);

// Changes what is shown. An option that is left out stays as it was.
outcap_status outcap_capture_configure(const outcap_capture *capture,
                                       outcap_str options,
                                       outcap_error **error);

// Masks the `secrets` of these options too, in what is said from now on. It ignores the other
// options of `outcap_capture_execute`, so that a call's secrets can follow its late events.
outcap_status outcap_capture_add_secrets(const outcap_capture *capture,
                                         outcap_str options,
                                         outcap_error **error);

// `quiet`, `normal`, `verbose` or `debug`.
outcap_str outcap_capture_verbosity(const outcap_capture *capture);

// Says a message of an `outcap_kind` in `command`, or with 0 in no command.
outcap_status outcap_capture_say(const outcap_capture *capture,
                                 uint64_t command,
                                 uint32_t kind,
                                 outcap_str text,
                                 outcap_error **error);

// Says any event: a value, a list, a table, or a line of a section's log.
outcap_status outcap_capture_add(const outcap_capture *capture,
                                 outcap_event event,
                                 outcap_error **error);

// Starts a command inside `parent`, or with 0 at the top, and gives its number. It needs no end.
outcap_status outcap_capture_command(const outcap_capture *capture,
                                     uint64_t parent,
                                     outcap_str name,
                                     uint64_t *out,
                                     outcap_error **error);

// Gives the number of the newest command called `name`.
outcap_status outcap_capture_find(const outcap_capture *capture,
                                  outcap_str name,
                                  uint64_t *out,
                                  outcap_error **error);

// Drops `command`, the commands inside it and all that they said, or with 0 every event.
outcap_status outcap_capture_release(const outcap_capture *capture,
                                     uint64_t command,
                                     outcap_error **error);

// Gives a view of `command` and the commands inside it, or with 0 of the whole log: `text` (if
// `view` is empty), `grouped`, `simple`, `markdown`, `json`, `jsonl` or `yaml`.
outcap_status outcap_capture_render(const outcap_capture *capture,
                                    uint64_t command,
                                    outcap_str view,
                                    outcap_buffer **out,
                                    outcap_error **error);

// Fits the text view of `command`, or with 0 of the whole log.
outcap_status outcap_capture_fit(const outcap_capture *capture,
                                 uint64_t command,
                                 outcap_str options,
                                 outcap_reply **out,
                                 outcap_error **error);

// Makes the section `title` if it is new, and sets its description unless that is empty.
outcap_status outcap_capture_section(const outcap_capture *capture,
                                     outcap_str title,
                                     outcap_str description,
                                     outcap_error **error);

// Gives a JSON list with the `title` and `description` of each section, oldest first.
outcap_status outcap_capture_sections(const outcap_capture *capture,
                                      outcap_buffer **out,
                                      outcap_error **error);

// Gives the lines of a section. Unless `cursor` is NULL, it takes the value of the option `cursor`
// that gives only what comes after them.
outcap_status outcap_capture_read_section(const outcap_capture *capture,
                                          outcap_str title,
                                          outcap_str options,
                                          uint64_t *cursor,
                                          outcap_buffer **out,
                                          outcap_error **error);

// Makes the capture of one call whose output is wanted as data. It shows nothing, and has the
// other settings and the secrets of `outer`, which may be NULL.
outcap_status outcap_capture_execute(const outcap_capture *outer,
                                     outcap_str options,
                                     outcap_capture **out,
                                     outcap_error **error);

// Empties a capture made by `outcap_capture_execute`, and gives `{"success":…,"error":…,"data":…}`.
// `failure` is the JSON of the call's error, or empty if it succeeded.
outcap_status outcap_capture_result(const outcap_capture *capture,
                                    outcap_str failure,
                                    outcap_buffer **out,
                                    outcap_error **error);

// Frees a capture.
void outcap_capture_free(outcap_capture *capture);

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

// Starts a reply for an `outcap_input`.
outcap_status outcap_fitter_new(uint32_t input,
                                outcap_str options,
                                outcap_fitter **out,
                                outcap_error **error);

// Takes the next piece.
outcap_status outcap_fitter_write(outcap_fitter *fitter, outcap_str bytes, outcap_error **error);

// Ends the input, and gives the reply. The fitter must still be freed.
outcap_status outcap_fitter_finish(outcap_fitter *fitter,
                                   outcap_reply **out,
                                   outcap_error **error);

// Frees a fitter. If it has not finished, nothing stays in the store.
void outcap_fitter_free(outcap_fitter *fitter);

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
outcap_status outcap_prints_new(outcap_str options,
                                const outcap_prints *parent,
                                outcap_prints **out,
                                outcap_error **error);

// Flushes stdout and stderr, and ends the capture. Its output can be read from then on.
outcap_status outcap_prints_finish(const outcap_prints *prints, outcap_error **error);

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

// The id of the stored output. It is empty if the data is inline.
outcap_str outcap_reply_id(const outcap_reply *reply);

// Whether the reply has a status, and that status is a failure.
bool outcap_reply_failed(const outcap_reply *reply);

// The options that give the next page. They are empty after the last one.
outcap_str outcap_reply_next(const outcap_reply *reply);

// Whether the JSON is the data itself with no reply around it, as in the `legacy` output mode.
bool outcap_reply_is_bare(const outcap_reply *reply);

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
// A command that fails, times out or is cancelled still gives a reply. `input` is its stdin. It
// and the words may be any bytes. `cancel` may be NULL.
outcap_status outcap_run(const outcap_str *argv,
                         size_t argc,
                         outcap_str input,
                         outcap_str options,
                         const outcap_cancel *cancel,
                         outcap_reply **out,
                         outcap_error **error);

// Makes a handle that can cancel calls.
outcap_status outcap_cancel_new(outcap_cancel **out, outcap_error **error);

// Ends each call that runs with `cancel`, now or later. A signal handler may call this.
void outcap_cancel_trigger(const outcap_cancel *cancel);

// Frees a cancel handle that no call is using.
void outcap_cancel_free(outcap_cancel *cancel);

// Gives a page of the stored output `id`.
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

// Runs a jq filter on the stored output `id`, and fits the result. `cancel` may be NULL.
//
// A filter runs in the `outcap` command: the one installed with the shared library, or else the one
// on PATH.
outcap_status outcap_query(outcap_str id,
                           outcap_str filter,
                           outcap_str options,
                           const outcap_cancel *cancel,
                           outcap_reply **out,
                           outcap_error **error);

// Removes old stored outputs.
outcap_status outcap_cleanup(outcap_str options, outcap_reply **out, outcap_error **error);

// Gives the text that a person would have seen: no colours, and redraws in their last state.
// `text` may be any bytes.
outcap_status outcap_clean(outcap_str text,
                           outcap_str options,
                           outcap_buffer **out,
                           outcap_error **error);

// Makes a server's tools. `sections` is the capture that `get_section_logs` reads, or NULL.
outcap_status outcap_tools_new(const outcap_capture *sections,
                               outcap_str options,
                               outcap_tools **out,
                               outcap_error **error);

// Gives a JSON list of the definitions of the five retrieval tools.
outcap_status outcap_tools_definitions(const outcap_tools *tools,
                                       outcap_buffer **out,
                                       outcap_error **error);

// Gives the `tools/call` result of one of the five. A tool that fails gives a result with `isError`.
// `cancel` ends a query, and may be NULL.
outcap_status outcap_tools_call(const outcap_tools *tools,
                                outcap_str name,
                                outcap_str arguments,
                                const outcap_cancel *cancel,
                                outcap_buffer **out,
                                outcap_error **error);

// Rewrites one page of the server's `tools/list` result. The last page gains the retrieval tools,
// under a prefix if the server has tools of their names.
outcap_status outcap_tools_list(const outcap_tools *tools,
                                outcap_str result,
                                outcap_buffer **out,
                                outcap_error **error);

// Whether the last page has been given to `outcap_tools_list`. If a client calls a tool first, list
// the tools yourself: clashes of names and record options depend on it.
bool outcap_tools_is_listed(const outcap_tools *tools);

// Takes any `tools/call` before the server does. If `*is_answered`, it gives the result to send.
// Otherwise it gives the arguments for the server's tool, whose result goes to `outcap_tools_bound`.
// `cancel` ends a query, and may be NULL.
outcap_status outcap_tools_intercept(const outcap_tools *tools,
                                     outcap_str name,
                                     outcap_str arguments,
                                     const outcap_cancel *cancel,
                                     bool *is_answered,
                                     outcap_buffer **out,
                                     outcap_error **error);

// Gives what to send in place of the `result` that the server's tool gave for the client's
// `arguments`, or nothing if it is to go as it is. `prints` is what the tool printed, or empty.
outcap_status outcap_tools_bound(const outcap_tools *tools,
                                 outcap_str name,
                                 outcap_str arguments,
                                 outcap_str result,
                                 outcap_str prints,
                                 outcap_buffer **out,
                                 outcap_error **error);

// Frees a server's tools.
void outcap_tools_free(outcap_tools *tools);

// The version of the library that is running.
outcap_str outcap_version(void);

// Fails unless the library has the ABI of `version`, and is at least as new. Pass
// `outcap_cstr(OUTCAP_VERSION)`.
outcap_status outcap_check_version(outcap_str version, outcap_error **error);

// Makes a writer. Each line is said as the text of an event that is otherwise `like`.
outcap_status outcap_writer_new(const outcap_capture *capture,
                                outcap_event like,
                                outcap_writer **out,
                                outcap_error **error);

// Takes any bytes, cut anywhere.
outcap_status outcap_writer_write(outcap_writer *writer, outcap_str bytes, outcap_error **error);

// Says the last line, if it has no line ending, and frees the writer.
void outcap_writer_free(outcap_writer *writer);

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
