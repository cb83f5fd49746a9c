// Runs, cancels and captures through the C interface. tests/test_run.py checks what it prints.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <outcap.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const outcap_str NONE = {0};
static outcap_cancel *cancel;

static bool has(outcap_str text, const char *piece) {
    for (size_t at = 0; at + strlen(piece) <= text.len; at++) {
        if (memcmp(text.ptr + at, piece, strlen(piece)) == 0) return true;
    }
    return false;
}

static void expect_run(const char *script, const outcap_str *input, const char *piece) {
    outcap_str argv[] = {outcap_cstr("sh"), outcap_cstr("-c"), outcap_cstr(script)};
    outcap_reply *reply;
    assert(outcap_run(argv, 3, NONE, input, cancel, &reply, NULL) == OUTCAP_OK);
    assert(has(outcap_reply_json(reply), piece));
    outcap_reply_free(reply);
}

static void on_signal(int number) {
    (void)number;
    outcap_cancel_trigger(cancel);
}

static void runs(void) {
    outcap_reply *reply;
    assert(outcap_run(NULL, 1, NONE, NULL, NULL, &reply, NULL) == OUTCAP_FAILED);
    expect_run("cat", &(outcap_str){"left\0right", 10}, "left␀right");

    assert(outcap_cancel_new(&cancel, NULL) == OUTCAP_OK);
    signal(SIGUSR1, on_signal);
    expect_run("echo so far; kill -USR1 $PPID; sleep 60", NULL, "\"cancelled\":true},\"data\":{\"stdout\":\"so far");
    expect_run("echo never", NULL, "\"stdout\":\"\"");
    outcap_cancel_free(cancel);
}

static void expect_stdout(outcap_prints *prints, const char *text) {
    outcap_buffer *buffer;
    assert(outcap_prints_stop(prints, NULL) == OUTCAP_OK);
    assert(outcap_prints_stdout(prints, &buffer, NULL) == OUTCAP_OK);
    assert(outcap_buffer_str(buffer).len == strlen(text) && has(outcap_buffer_str(buffer), text));
    outcap_buffer_free(buffer);
}

static void captures(void) {
    outcap_prints *outer, *inner;
    outcap_error *error;
    printf("early|");
    assert(outcap_prints_start(NONE, NULL, &outer, NULL) == OUTCAP_OK);
    printf("in");
    assert(outcap_prints_start(NONE, NULL, &inner, &error) == OUTCAP_FAILED);
    assert(has(outcap_error_code(error), "CAPTURE_OVERLAP"));
    outcap_error_free(error);
    assert(outcap_prints_start(NONE, outer, &inner, NULL) == OUTCAP_OK);
    printf("deeper");
    expect_stdout(inner, "deeper");
    outcap_prints_free(inner);
    printf("side");
    fputs("careful\n", stderr);
    expect_stdout(outer, "inside");

    outcap_reply *reply;
    outcap_str outcome = outcap_cstr("{\"values\":[\"42\"]}");
    assert(outcap_prints_fit(outer, outcome, NONE, &reply, NULL) == OUTCAP_OK);
    assert(has(outcap_reply_text(reply), "[stdout]\ninside\n\n[stderr]\ncareful\n\n=> 42"));
    outcap_reply_free(reply);
    outcap_prints_free(outer);
}

static void protects(void) {
    int protocol;
    printf("stray");
    assert(outcap_protect_stdout(&protocol, NULL) == OUTCAP_OK);
    assert(system("echo kid") == 0);
    assert(write(protocol, "{}\n", 3) == 3);
}

int main(void) {
    runs();
    captures();
    protects();
    return 0;
}
