// What the test programs share. tests/test_c.py builds and runs them.
#define _POSIX_C_SOURCE 200809L
#include <outcap.h>
#include <stdio.h>
#include <stdlib.h>

#define S(text) outcap_cstr(text)
#define NONE outcap_cstr(NULL)

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                        \
        }                                                                   \
    } while (0)

// Calls a function with an error after its other arguments. It must fail with `code`, or succeed if
// that is empty.
#define FAILS(code, function, ...)                                      \
    do {                                                                \
        outcap_error *error_ = NULL;                                    \
        outcap_status status_ = function(__VA_ARGS__, &error_);         \
        CHECK(is(outcap_error_code(error_), code));                     \
        CHECK(status_ == (error_ ? OUTCAP_FAILED : OUTCAP_OK));         \
        outcap_error_free(error_);                                      \
    } while (0)

#define OK(function, ...) FAILS("", function, __VA_ARGS__)

static inline bool report(bool passed, outcap_str found) {
    if (!passed) fprintf(stderr, "found: %.*s\n", (int)found.len, found.ptr);
    return passed;
}

static inline bool is(outcap_str text, const char *wanted) {
    return report(text.len == strlen(wanted) && memcmp(text.ptr, wanted, text.len) == 0, text);
}

static inline bool has(outcap_str text, const char *piece) {
    for (size_t at = 0, len = strlen(piece); at + len <= text.len; at++)
        if (memcmp(text.ptr + at, piece, len) == 0) return true;
    return report(false, text);
}

// These free what they look at.
static inline bool buffer_is(outcap_buffer *buffer, const char *wanted) {
    bool passed = is(outcap_buffer_str(buffer), wanted);
    outcap_buffer_free(buffer);
    return passed;
}

static inline bool buffer_has(outcap_buffer *buffer, const char *piece) {
    bool passed = has(outcap_buffer_str(buffer), piece);
    outcap_buffer_free(buffer);
    return passed;
}

static inline bool reply_has(outcap_reply *reply, const char *piece) {
    bool passed = has(outcap_reply_text(reply), piece);
    outcap_reply_free(reply);
    return passed;
}

static inline outcap_capture *silent_capture(void) {
    outcap_capture *capture;
    OK(outcap_capture_new, S("{\"suppress_console\":true,\"secrets\":[\"hunter2\"]}"), &capture);
    return capture;
}

static inline size_t count_lines(outcap_str text) {
    size_t lines = 0;
    for (size_t at = 0; at < text.len; at++) lines += text.ptr[at] == '\n';
    return lines;
}
