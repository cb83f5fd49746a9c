#include "check.h"

#include <pthread.h>

enum { THREADS = 8, MESSAGES = 2000 };

static outcap_capture *shared;

static void *work(void *unused) {
    outcap_str argv[] = {S("seq"), S("3000")};
    outcap_reply *reply, *found;
    outcap_buffer *view;
    uint64_t command;
    OK(outcap_capture_command, shared, 0, S("worker"), &command);
    for (int n = 0; n < MESSAGES; n++) OK(outcap_capture_say, shared, command, OUTCAP_RAW, S("x"));
    OK(outcap_capture_render, shared, command, NONE, &view);
    CHECK(count_lines(outcap_buffer_str(view)) == MESSAGES);
    outcap_buffer_free(view);
    OK(outcap_run, argv, 2, NONE, NONE, NULL, &reply);
    OK(outcap_grep, outcap_reply_id(reply), S("^2999$"), NONE, &found);
    CHECK(reply_has(found, "2999:2999"));
    FAILS("INVALID_OUTPUT_ID", outcap_read, S("../x"), NONE, &found);
    // Another thread frees it.
    return unused ? unused : reply;
}

int main(void) {
    pthread_t threads[THREADS];
    outcap_buffer *view;
    shared = silent_capture();
    for (int n = 0; n < THREADS; n++) CHECK(pthread_create(&threads[n], NULL, work, NULL) == 0);
    for (int n = 0; n < THREADS; n++) {
        void *reply;
        CHECK(pthread_join(threads[n], &reply) == 0 && reply_has(reply, "3000 lines"));
    }
    OK(outcap_capture_render, shared, 0, NONE, &view);
    CHECK(count_lines(outcap_buffer_str(view)) == THREADS * MESSAGES);
    outcap_buffer_free(view);
    outcap_capture_free(shared);
    return 0;
}
