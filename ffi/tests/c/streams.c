#include "check.h"

#include <signal.h>
#include <unistd.h>

static void prints_are_captured(void) {
    outcap_prints *outer, *inner;
    outcap_buffer *text;
    outcap_reply *reply;
    OK(outcap_prints_new, NONE, NULL, &outer);
    printf("buffered ");
    OK(outcap_prints_new, NONE, outer, &inner);
    fputs("inner\n", stderr);
    OK(outcap_prints_finish, inner);
    fflush(stdout);
    CHECK(system("echo child") == 0);
    OK(outcap_prints_finish, outer);
    OK(outcap_prints_text, outer, S("{\"values\":[\"42\"]}"), &text);
    CHECK(buffer_is(text, "[stdout]\nbuffered child\n\n=> 42"));
    outcap_prints_free(outer);
    OK(outcap_prints_fit, inner, NONE, NONE, &reply);
    CHECK(reply_has(reply, "[stderr]\ninner"));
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

static outcap_cancel *cancel;

static void on_signal(int number) {
    (void)number;
    outcap_cancel_trigger(cancel);
}

static void a_signal_handler_cancels(void) {
    outcap_str argv[] = {S("sh"), S("-c"), S("kill -USR1 $PPID; exec sleep 60")};
    outcap_reply *reply;
    OK(outcap_cancel_new, &cancel);
    signal(SIGUSR1, on_signal);
    OK(outcap_run, argv, 3, NONE, NONE, cancel, &reply);
    CHECK(reply_has(reply, "Failed: cancelled"));
    outcap_cancel_free(cancel);
}

static void stdout_is_protected(void) {
    int protocol;
    OK(outcap_protect_stdout, &protocol);
    puts("stray");
    CHECK(write(protocol, "frame", 5) == 5);
}

int main(void) {
    prints_are_captured();
    a_closed_pipe_raises_no_signal();
    a_signal_handler_cancels();
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        // The sanitizers take these for themselves.
        bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGFPE;
        bool is_plain = action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN;
        CHECK(is_plain || is_fault || number == SIGUSR1);
    }
    stdout_is_protected();
    return 0;
}
