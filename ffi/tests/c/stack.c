// The deepest input of each kind, on the smallest stack that the header allows.
#include "check.h"

#include <pthread.h>

enum { STACK_BYTES = 512 << 10, DEPTH = 128 };

// The text lasts until the next call.
static outcap_str nest(const char *open, const char *inside, const char *close, int depth) {
    static char text[1 << 20];
    char *end = text;
    for (int n = 0; n < depth; n++) end = stpcpy(end, open);
    end = stpcpy(end, inside);
    for (int n = 0; n < depth; n++) end = stpcpy(end, close);
    return S(text);
}

static void value(outcap_str json) {
    const char *formats[] = {"table", "json", "yaml", "jsonl", "markdown"};
    const char *views[] = {"text", "grouped", "simple", "markdown", "json", "jsonl", "yaml"};
    outcap_capture *capture = silent_capture();
    outcap_buffer *text;
    outcap_reply *reply, *found;
    for (int n = 0; n < 5; n++) {
        OK(outcap_format, json, S(formats[n]), NONE, &text);
        CHECK(buffer_has(text, "77"));
    }
    for (uint32_t kind = 0; kind <= OUTCAP_SECTION; kind++)
        OK(outcap_capture_add, capture, ((outcap_event){.kind = kind, .json = json}));
    for (int n = 0; n < 7; n++) {
        OK(outcap_capture_render, capture, 0, S(views[n]), &text);
        CHECK(buffer_has(text, "77"));
    }
    outcap_capture_free(capture);
    OK(outcap_fit_json, json, S("{\"output_mode\":\"file_ref\"}"), &reply);
    OK(outcap_query, outcap_reply_id(reply), S("."), NONE, NULL, &found);
    CHECK(reply_has(found, "77"));
    outcap_reply_free(reply);
}

static void patterns(void) {
    const char *opens[] = {"(", "(?:a|", "(?:7", "[7"}, *closes[] = {")", ")", ")*", "]"};
    outcap_str argv[] = {S("seq"), S("5000")};
    outcap_reply *reply;
    OK(outcap_run, argv, 2, NONE, NONE, NULL, &reply);
    // Each is searched for or refused.
    for (int depth = 1; depth <= 4 * DEPTH; depth += 7) {
        for (int n = 0; n < 4; n++) {
            outcap_reply *found = NULL;
            outcap_grep(outcap_reply_id(reply), nest(opens[n], "7", closes[n], depth),
                        S("{\"line\":4990}"), &found, NULL);
            CHECK(found || depth > 8);
            outcap_reply_free(found);
        }
    }
    outcap_reply_free(reply);
}

static void models(void) {
    outcap_help *help;
    outcap_buffer *text;
    outcap_error *made;
    outcap_catalogue *catalogue;
    OK(outcap_help_new, nest("{\"name\":\"a\",\"subcommands\":[", "", "]}", 63), &help);
    OK(outcap_help_tools, help, &text);
    CHECK(buffer_has(text, "a_a_a"));
    outcap_help_free(help);
    OK(outcap_catalogue_new, S("{\"A\":{\"message\":\"{a}\"}}"), &catalogue);
    OK(outcap_catalogue_error, catalogue, S("A"), nest("{\"a\":", "77", "}", DEPTH - 2), &made);
    OK(outcap_format_error, made, S("yaml"), NONE, &text);
    CHECK(buffer_has(text, "77"));
    outcap_error_free(made);
    outcap_catalogue_free(catalogue);
}

static void commands(void) {
    outcap_capture *capture = silent_capture();
    outcap_buffer *text;
    uint64_t command = 0;
    for (int n = 0; n < 2000; n++) OK(outcap_capture_command, capture, command, S("a"), &command);
    OK(outcap_capture_say, capture, command, OUTCAP_INFO, S("77"));
    OK(outcap_capture_render, capture, 1, S("grouped"), &text);
    CHECK(buffer_has(text, "77"));
    outcap_capture_free(capture);
}

static void *work(void *unused) {
    outcap_reply *reply;
    value(nest("[", "77", "]", DEPTH));
    value(nest("{\"a\":", "77", "}", DEPTH));
    value(nest("{\"type\":\"E\",\"message\":\"m\",\"stack\":null,\"cause\":", "77", "}", DEPTH));
    FAILS("NESTING_TOO_DEEP", outcap_fit_json, nest("[", "", "]", 100000), NONE, &reply);
    FAILS("INVALID_ARGUMENT", outcap_fit, NONE, nest("{\"a\":", "1", "}", 100000), &reply);
    patterns();
    models();
    commands();
    return unused;
}

int main(void) {
    pthread_attr_t small;
    pthread_t thread;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, STACK_BYTES) == 0);
    CHECK(pthread_create(&thread, &small, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
    return pthread_attr_destroy(&small);
}
