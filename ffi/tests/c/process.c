// Runs, cancels and captures, in a process whose signals and streams stay its own.
#include "check.h"

#include <signal.h>
#include <unistd.h>

static outcap_cancel *cancel;

static void expect_run(const char *script, outcap_str input, const char *piece) {
    outcap_str argv[] = {S("sh"), S("-c"), S(script)};
    outcap_reply *reply;
    OK(outcap_run, argv, 3, input, NONE, cancel, &reply);
    CHECK(has(outcap_reply_json(reply), piece));
    outcap_reply_free(reply);
}

static void on_signal(int number) {
    (void)number;
    outcap_cancel_trigger(cancel);
}

static void runs(void) {
    outcap_reply *reply;
    FAILS("INVALID_ARGUMENT", outcap_run, NULL, 1, NONE, NONE, NULL, &reply);
    expect_run("cat", (outcap_str){"left\0right", 10}, "left␀right");

    OK(outcap_cancel_new, &cancel);
    signal(SIGUSR1, on_signal);
    expect_run("echo so far; kill -USR1 $PPID; sleep 60", NONE,
               "\"cancelled\":true},\"data\":{\"stdout\":\"so far");
    expect_run("echo never", NONE, "\"stdout\":\"\"");
    signal(SIGUSR1, SIG_DFL);
    outcap_cancel_free(cancel);
}

static void captures(void) {
    outcap_prints *outer, *inner;
    outcap_buffer *text;
    outcap_reply *reply;
    printf("early|");
    OK(outcap_prints_new, NONE, NULL, &outer);
    printf("in");
    FAILS("CAPTURE_OVERLAP", outcap_prints_new, NONE, NULL, &inner);
    OK(outcap_prints_new, NONE, outer, &inner);
    printf("deeper");
    OK(outcap_prints_finish, inner);
    CHECK(system("printf side") == 0);
    fputs("careful\n", stderr);
    OK(outcap_prints_finish, outer);
    OK(outcap_prints_fit, outer, S("{\"values\":[\"42\"]}"), NONE, &reply);
    CHECK(reply_has(reply, "[stdout]\ninside\n\n[stderr]\ncareful\n\n=> 42"));
    outcap_prints_free(outer);
    OK(outcap_prints_stdout, inner, &text);
    CHECK(buffer_is(text, "deeper"));
    outcap_prints_free(inner);
}

static void a_closed_pipe_raises_no_signal(void) {
    outcap_capture *capture;
    outcap_buffer *view;
    int ends[2], saved = dup(1);
    signal(SIGPIPE, SIG_DFL);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], 1) == 1 && close(ends[1]) == 0);
    OK(outcap_capture_new, NONE, &capture);
    OK(outcap_capture_say, capture, 0, OUTCAP_RAW, S("kept"));
    OK(outcap_capture_render, capture, 0, NONE, &view);
    CHECK(buffer_is(view, "kept\n") && dup2(saved, 1) == 1 && close(saved) == 0);
    outcap_capture_free(capture);
}

static void no_handler_is_installed(void) {
    for (int number = 1; number < 32; number++) {
        struct sigaction action = {.sa_handler = SIG_DFL};
        sigaction(number, NULL, &action);
        // The sanitizers take these for themselves.
        bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGFPE;
        CHECK(is_fault || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
}

static void protects(void) {
    int protocol;
    printf("stray");
    OK(outcap_protect_stdout, &protocol);
    CHECK(system("echo kid") == 0);
    CHECK(write(protocol, "{}\n", 3) == 3);
}

int main(void) {
    runs();
    captures();
    a_closed_pipe_raises_no_signal();
    no_handler_is_installed();
    protects();
    return 0;
}
