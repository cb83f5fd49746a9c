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

// A structured error.
typedef struct outcap_error outcap_error;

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
